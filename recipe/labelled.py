"""Real text with model-labelled relations. The labels are `data/LANGUAGE/*.jsonl.xz`; the text is not here.

python -m recipe.labelled CORPUS.jsonl LABELS.jsonl.xz    stores a corpus's labels as offsets
"""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path

import spacy

from spacy_discourse import Document, read_corpus
from spacy_discourse.core.errors import file_error

from .examples import DATA
from .offsets import from_row, read_rows, to_row, write_rows

# The other languages have their passages in the labelled folder.
CUT_HERE = ("lt", "ru")
_WORDS_IN_PASSAGE, _LINES_IN_PARAGRAPH = 300, 4


def labelled_documents(folder: Path, name: str = "train", language: str = "en") -> list[Document]:
    """The passages that `data/LANGUAGE/NAME.jsonl.xz` labels, with their text from the folder.

    Sentences and clause units are a parser's, so an argument may start or end inside a unit.
    """
    texts, nlp = {passage.id: passage for passage in passages(folder, language)}, spacy.blank(language)
    documents = []
    for id, row in read_rows(DATA / language / f"{name}.jsonl.xz").items():
        if "text" in row:  # We wrote it.
            texts[id] = Document(id, row["text"], meta={"genre": "written"})
        if id not in texts:
            raise file_error(folder, f"the passage {id} is missing")
        documents.append(from_row(row, texts[id], nlp))
    return documents


def passages(folder: Path, language: str = "en") -> Iterator[Document]:
    if language in CUT_HERE:
        yield from news_passages(folder.parent / "unlabelled", language)
        return
    path = folder / ("" if language == "en" else language) / "passages.jsonl"
    for row in map(json.loads, path.read_bytes().splitlines()):
        yield Document(row["id"], row["text"], meta={"genre": row["genre"], "split": row["split"]})


def news_passages(unlabelled: Path, language: str) -> Iterator[Document]:
    """The opening of each NTREX article, which has a headline and then a sentence a line."""
    for row in map(json.loads, (unlabelled / "ntrex" / f"{language}.jsonl").read_bytes().splitlines()):
        text, *lines = row["text"].splitlines()
        for number, line in enumerate(lines):
            if len(text.split()) < _WORDS_IN_PASSAGE:
                text += (" " if number % _LINES_IN_PARAGRAPH else "\n\n") + line
        yield Document(f"{language}-ntrex-{re.sub(r'[.-]', '_', row['id'])}-0", text, meta={"genre": "news"})


if __name__ == "__main__":
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("corpus", type=Path)
    flags.add_argument("labels", type=Path)
    flags.add_argument("--with-text", action="store_true", help="for text that we wrote")
    args = flags.parse_args()
    write_rows(
        args.labels,
        (
            to_row(document, document.meta["sentences"], document.meta["units"])
            | ({"text": document.text} if args.with_text else {})
            for document in read_corpus(args.corpus)
        ),
    )
