"""The model-written, model-labelled examples under `data/`, as Documents.

A line is a sense's last level, a tab, and a text with `[1 Arg1]`, `[2 Arg2]` and `[c connective]`.
`[p …]` is a Phrasal signal, and `[a …]` an AltLex that the lexicon may lack. `[n words]` are no connective,
and a line with the sense `none` has only those. The rest is undecided.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from spacy_discourse import Document, Record
from spacy_discourse.core.errors import file_error
from spacy_discourse.core.records import Offsets, part_text
from spacy_discourse.core.relation_types import ALTLEX, ATTRIBUTION, EXPLICIT, IMPLICIT, PHRASAL
from spacy_discourse.lang import lexicon

DATA = Path(__file__).parent / "data"
_PIECE = re.compile(r"\[([12cpan]) ([^][]*)\]|([^][]+)")


def language_lexicon(language: str) -> dict[str, lexicon.Entry]:
    """English has its lexicon in the package, since the cascade reads it. The others serve training alone."""
    return lexicon.load(language) or lexicon.parse((DATA / language / "connectives.txt").read_text("utf-8"))


def example_documents(language: str = "en") -> list[Document]:
    entries = language_lexicon(language)
    return [
        found for path in sorted((DATA / language).glob("*.tsv")) for found in read_examples(path, entries)
    ]


def read_examples(path: Path, entries: dict[str, lexicon.Entry]) -> Iterator[Document]:
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        if line and not line.startswith("#"):
            try:
                yield _example(f"{path.parent.name}_{path.stem}_{number}", line, entries)
            except (KeyError, ValueError) as error:
                raise file_error(path, f"this is no example ({error})", number) from error


def _example(id: str, line: str, entries: dict[str, lexicon.Entry]) -> Document:
    sense, marked = line.split("\t")
    if _PIECE.sub("", marked):
        raise ValueError("its brackets are not paired")
    text = ""
    parts: dict[str, tuple[tuple[int, int], ...]] = dict.fromkeys("12cpan", ())
    for key, inside, outside in _PIECE.findall(marked):
        if key:
            parts[key] += ((len(text), len(text) + len(inside)),)
        text += inside or outside
    relations = []
    if sense != "none":
        if not (parts["1"] and parts["2"]):
            raise ValueError("it lacks an argument")
        entry = entries.get(lexicon.normal_phrase(part_text(text, parts["c"])))
        type = entry.type if entry else EXPLICIT if parts["c"] else IMPLICIT
        if parts["p"] or parts["a"]:
            type, parts["c"] = PHRASAL if parts["p"] else ALTLEX, parts["p"] or parts["a"]
        elif lexicon.SENSES[sense].startswith(ATTRIBUTION):
            type = ATTRIBUTION
        relations = [Record(type, (lexicon.SENSES[sense],), parts["c"], parts["1"], parts["2"])]
    edges = [0, *(edge for piece in sorted(parts["c"] + parts["n"]) for edge in piece), len(text)]
    undecided = [[start, end] for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]
    return Document(id, text, relations, {"genre": "example", "undecided": undecided})


def packed(examples: Sequence[Document], characters: int, seed: int = 0) -> list[Document]:
    """The examples in a random order, as the paragraphs of texts of about this length."""
    texts: list[Document] = []
    for example in Random(seed).sample(examples, len(examples)):
        if not texts or len(texts[-1].text) + len(example.text) > characters:
            texts.append(Document(f"examples_{len(texts)}", "", [], {"genre": "example", "undecided": []}))
        whole = texts[-1]
        whole.text += "\n\n" if whole.text else ""
        whole.relations += [moved(record, 0, len(whole.text)) for record in example.relations]
        whole.meta["undecided"] += [
            [len(whole.text) + edge for edge in span] for span in example.meta["undecided"]
        ]
        whole.text += example.text
    return texts


def moved(record: Record, first: int, by: int) -> Record:
    """With the pieces from character `first` on moved."""

    def move(offsets: Offsets) -> Offsets:
        return tuple((start + by * (start >= first), end + by * (end > first)) for start, end in offsets)

    return record.mapped(move)
