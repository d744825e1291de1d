"""GUM's open genres, with GDTB's labels repaired for training. Readers and scorers never see the repairs.

python -m recipe.gold GUM    prints how often each rule applies
"""

import re
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from spacy_discourse import Document, Record, read_corpus
from spacy_discourse.core.records import Offsets, merged, part_text
from spacy_discourse.core.senses import at_level
from spacy_discourse.io.corpora.gum import NON_COMMERCIAL_GENRES
from spacy_discourse.lang import lexicon

LEXICON = lexicon.load("en")
FINDER = lexicon.PhraseFinder(LEXICON)
_RST_UNIT = re.compile(r"Discourse=([\w-]+):(\d+)(?:->(\d+))?")
_FARTHEST_ATTACHMENT = 6

Place = tuple[int, int, str]


def training_documents(gum: Path, split: str = "train", counts: Counter[str] | None = None) -> list[Document]:
    counts = Counter() if counts is None else counts
    documents = read_corpus(gum, split=split, exclude_genres=NON_COMMERCIAL_GENRES)
    marked = {_phrase(d, r) for d in documents for r in d.relations if r.type == "Explicit"}
    repaired = []
    for document in documents:
        places = list(FINDER.find(document.text))
        relations = [_repaired(document, record, places, counts) for record in document.relations]
        undecided = _undecided(places, relations, marked)
        counts["places left out of the loss"] += len(undecided)
        meta = document.meta | {"undecided": undecided, "unit_labels": _rst_labels(gum, document)}
        repaired.append(replace(document, relations=relations, meta=meta))
    return repaired


def _repaired(document: Document, record: Record, places: list[Place], counts: Counter[str]) -> Record:
    senses = tuple(at_level(sense, 3).replace("-as-except", "-as-excpt") for sense in record.senses)
    record = replace(record, senses=senses)
    around = _listed_around(record.connective, places)
    is_listed_altlex = around and LEXICON[around[2]].type == "AltLex"
    if record.connective and record.type != "Explicit" and not is_listed_altlex:
        counts["AltLex words that are no signal go back into their argument"] += 1
        return _as_implicit(record)
    if around and around[:2] != record.connective[0] and _takes_in(LEXICON[around[2]], around[2], record):
        counts["a connective grows to the fixed phrase that it is part of"] += 1
        record = _widened(document.text, record, around)
    entry = LEXICON.get(_phrase(document, record) or record.implicit_connective or "")
    if entry is None:
        return record
    if _phrase(document, record) == "otherwise":
        counts["“otherwise” is a negative condition"] += 1
        return replace(record, senses=entry.senses[:1])
    senses = tuple(sense if sense in entry.senses else _mirrored(sense) for sense in record.senses)
    senses = tuple(dict.fromkeys(sense for sense in senses if sense in entry.senses))
    if not senses and record.connective:
        counts["a sense that the connective cannot have becomes its usual one"] += 1
        return replace(record, senses=entry.senses[:1])
    counts["a direction is reversed"] += bool(set(senses) - set(record.senses))
    return replace(record, senses=senses or record.senses)


def _listed_around(connective: Offsets, places: list[Place]) -> Place | None:
    """The lexicon's phrase that holds a connective of one piece."""
    if len(connective) != 1:
        return None
    [(start, end)] = connective
    return next((place for place in places if place[0] <= start and end <= place[1]), None)


def _takes_in(entry: lexicon.Entry, phrase: str, record: Record) -> bool:
    """A fixed phrase does. A modifier ("just because") or a second connective stays as GDTB has it."""
    is_modified = (
        any(" ".join(phrase.split()[skip:]) in LEXICON for skip in (1, 2)) and entry.type == "Explicit"
    )
    fits = any(sense in entry.senses or _mirrored(sense) in entry.senses for sense in record.senses)
    return fits and not is_modified and "coordinator" not in entry.families


def _phrase(document: Document, record: Record) -> str:
    return lexicon.normal_phrase(part_text(document.text, record.connective))


def _mirrored(sense: str) -> str:
    pairs = {"Arg1": "Arg2", "Reason": "Result", "Precedence": "Succession"}
    pairs |= {second: first for first, second in pairs.items()}
    return re.sub("|".join(pairs), lambda found: pairs[found[0]], sense)


def _as_implicit(record: Record) -> Record:
    arguments = [list(record.arg1), list(record.arg2)]
    for start, end in record.connective:
        gaps = [min(max(a - end, start - b) for a, b in argument) for argument in arguments]
        arguments[gaps[1] <= gaps[0]].append((start, end))
    arg1, arg2 = (_joined(argument) for argument in arguments)
    return Record("Implicit", record.senses, (), arg1, arg2)


def _joined(pieces: list[tuple[int, int]]) -> Offsets:
    """Pieces with only a space between them become one."""
    return tuple((start, end - 1) for start, end in merged((start, end + 1) for start, end in pieces))


def _widened(text: str, record: Record, place: Place) -> Record:
    start, end, phrase = place

    def outside(offsets: Offsets) -> Offsets:
        halves = [half for a, b in offsets for half in ((a, min(b, start - 1)), (max(a, end + 1), b))]
        return tuple((a, b) for a, b in halves if any(map(str.isalnum, text[a:b])))

    return replace(record.mapped(outside), type=LEXICON[phrase].type, connective=((start, end),))


def _undecided(places: list[Place], relations: list[Record], marked: set[str]) -> list[list[int]]:
    """GDTB's silence says nothing of a phrase that it never marks, or that is always a connective."""
    taken = [piece for record in relations for piece in record.connective]
    return [
        [start, end]
        for start, end, phrase in places
        if not (phrase in marked and LEXICON[phrase].is_ambiguous)
        and not any(start < b and a < end for a, b in taken)
    ]


def _rst_labels(gum: Path, document: Document) -> list[list[str]]:
    """For the neural parser's side task: each clause unit's RST relation, and where it attaches."""
    source = (gum / "dep" / f"{document.id}.conllu").read_text("utf-8")
    return [
        [name, str(max(-_FARTHEST_ATTACHMENT, min(int(head or own) - int(own), _FARTHEST_ATTACHMENT)))]
        for name, own, head in _RST_UNIT.findall(source)
    ]


if __name__ == "__main__":
    applied = Counter[str]()
    training_documents(Path(sys.argv[1]), counts=applied)
    for rule, count in applied.most_common():
        print(f"{count:6,}  {rule}")
