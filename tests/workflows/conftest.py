from pathlib import Path

import pytest
from markup import document
from spacy.training import Example

from spacy_discourse import read_corpus, to_doc, write_corpus
from spacy_discourse.cascade.training.trainer import Training

EXAMPLES = Path(__file__).parents[2] / "examples"
# Senses that no stored weights have, so that only training can explain them.
CASES = {
    "[1 We left] [c because] [2 it rained].": "Why",
    "[c Although] [2 the bus was late], [1 Ann arrived on time].": "Despite",
    "[1 The oven was cold]. [c However], [2 the bread rose].": "Despite",
    "[1 Tom locked the door] [c before] [2 he went to bed].": "Order",
    "[1 The roof leaks]. [2 A storm tore off the tiles].": "Why",
}


@pytest.fixture(scope="session")
def examples_folder():
    return EXAMPLES


@pytest.fixture(scope="session")
def frozen():
    """Tiny weights of the cascade that never change."""
    return str(Path(__file__).parents[1] / "cascade" / "version3")


@pytest.fixture
def make_examples():
    def make(nlp, cases=CASES):
        references = [to_doc(document(marked, sense), nlp) for marked, sense in cases.items()]
        return [Example(nlp.make_doc(reference.text), reference) for reference in references]

    return make


@pytest.fixture(scope="session")
def corpus_paths(tmp_path_factory):
    """The example corpus as `.spacy` files, under the names that a config has for them."""
    folder = tmp_path_factory.mktemp("corpus")
    for split in ("train", "dev"):
        write_corpus(read_corpus(EXAMPLES / "corpus", split=split), folder / f"{split}.spacy", "docbin")
    return {f"paths.{split}": str(folder / f"{split}.spacy") for split in ("train", "dev")}


@pytest.fixture
def fits(monkeypatch):
    """The number of documents in each fit of the cascade so far."""
    sizes, real = [], Training.__init__

    def counting(self, docs, *args, **kwargs):
        sizes.append(len(docs))
        real(self, docs, *args, **kwargs)

    monkeypatch.setattr(Training, "__init__", counting)
    return sizes
