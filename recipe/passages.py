"""Model-written passages in which every clause unit and relation is marked: `data/LANGUAGE/passages.txt`.

A passage is a line with `{n}` before each clause unit. A line for each relation follows it: the sense, the
connective or `-`, and the units of Arg1 and of Arg2, like `1-2,4`, with tabs between.
"""

import re
from itertools import pairwise

import spacy

from spacy_discourse import Document, Record
from spacy_discourse.core.errors import file_error
from spacy_discourse.core.records import GAP, Offsets, merged
from spacy_discourse.core.relation_types import SENSELESS_TYPES
from spacy_discourse.lang import lexicon
from spacy_discourse.neural.teaching import with_boundaries

from .examples import DATA, language_lexicon

_AFTER_STOP = re.compile(r"""[.!?…][\s"'»«“”„¿¡—–-]*\Z""")


def passage_documents(language: str) -> list[Document]:
    path, nlp, entries = DATA / language / "passages.txt", spacy.blank(language), language_lexicon(language)
    documents = []
    for number, block in enumerate(re.sub(r"(?m)^#.*", "", path.read_text("utf-8")).strip().split("\n\n"), 1):
        marked, *lines = block.strip().splitlines()
        pieces = re.split(r"\{\d+\}", marked)
        text, units = "".join(pieces), [len("".join(pieces[:end])) for end in range(1, len(pieces))]
        try:
            relations = [_relation(line, text, [*units, len(text)], entries) for line in lines]
        except (IndexError, KeyError, ValueError) as error:
            raise file_error(path, f"passage {number} has a bad relation ({error!r})") from error
        sentences = [start for start in units if _AFTER_STOP.search(text[:start])]
        documents.append(
            with_boundaries(Document(f"{language}_{number}", text, relations), sentences, units, nlp)
        )
    return documents


def _relation(line: str, text: str, edges: list[int], entries: dict[str, lexicon.Entry]) -> Record:
    sense, words, *listed = line.split("\t")
    arg1, arg2 = (_characters(units, edges) for units in listed)
    if sense in SENSELESS_TYPES:
        return Record(sense, (sense,), (), arg1, arg2)
    if words == "-":
        return Record("Implicit", (lexicon.SENSES[sense],), (), arg1, arg2)
    connective: Offsets = ()
    for half in words.split(GAP):
        found = [m.span() for m in re.finditer(rf"(?<!\w){re.escape(half)}(?!(?<=\w)\w)", text)]
        found = [span for span in found if not connective or span[0] > connective[-1][1]]
        # Only the halves of a pair can lie outside Arg2.
        places = merged(arg1 + arg2) if GAP in words else arg2
        connective += (min(span for span in found if any(a <= span[0] < b for a, b in places)),)
    entry = entries.get(lexicon.normal_phrase(words))
    return Record(entry.type if entry else "Explicit", (lexicon.SENSES[sense],), connective, arg1, arg2)


def _characters(units: str, edges: list[int]) -> Offsets:
    spans = list(pairwise(edges))
    ranges = [[int(number) for number in piece.split("-")] for piece in units.split(",")]
    return merged((spans[numbers[0] - 1][0], spans[numbers[-1] - 1][1]) for numbers in ranges)
