"""Relations as corpus files list them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from ...core.document import Document
from ...core.errors import DiscourseError
from ...core.records import PARTS, Offsets, Record, in_text_order, merged
from ...core.relation_types import ALTLEXC, IMPLICIT, NOREL, SENSELESS_TYPES, TYPES
from ...core.senses import tidy
from .context import Omissions
from .tokens import indices_of, offsets_of

KNOWN_TYPES = {name.lower(): name for name in (*TYPES, ALTLEXC)}


def tidy_type(kind: str) -> str:
    """A known type as PDTB spells it, since "explicit" would pass for a type of its own."""
    return KNOWN_TYPES.get(kind.strip().lower(), kind.strip())


def listed(kind: str, senses: Iterable[str], parts: Sequence[Offsets], word: str = "") -> Record:
    """The relation on one line of a file. `word` is the connective that the line names."""
    kind, word = tidy_type(kind), word.strip()
    if not kind:
        raise DiscourseError("the relation has no type")
    found = tuple(dict.fromkeys(sense for sense in map(tidy, senses) if sense not in ("", "_")))
    found = found or ((kind,) if kind in SENSELESS_TYPES else ())
    implicit = word if kind == IMPLICIT and word not in ("", "_") else None
    return Record(kind, found, parts[0], parts[1], parts[2], None, implicit)


def named_connective(record: Record, text: str) -> str:
    """The word for a format's connective column: the inverse of `listed`."""
    if record.type == IMPLICIT:
        return record.implicit_connective or ""
    return " ".join(word for start, end in record.connective for word in text[start:end].split())


def distinct(records: Iterable[Record]) -> list[Record]:
    """Relations in text order, without NoRel, and with one listed once for each sense made one."""
    found: dict[tuple[object, ...], Record] = {}
    for record in records:
        if record.type != NOREL:
            key = (record.type, record.connective, record.arg1, record.arg2)
            first = found.setdefault(key, record)
            found[key] = replace(first, senses=tuple(dict.fromkeys(first.senses + record.senses)))
    return in_text_order(found.values())


def tidy_offsets(spans: Iterable[Sequence[int]]) -> Offsets:
    """Spans from a file in text order, with overlapping ones joined and empty ones left out."""
    spans = list(spans)
    for span in spans:
        if len(span) != 2 or span[0] > span[1]:
            raise DiscourseError(f"a span is a start and an end, in that order: got {list(span)!r:.40}")
    offsets = tuple(sorted((start, end) for start, end in spans if start < end))
    return merged(offsets) if any(one[1] > other[0] for one, other in pairwise(offsets)) else offsets


def part_tokens(record: Record, document: Document, omissions: Omissions) -> list[list[int]]:
    """The tokens of the connective, Arg1 and Arg2."""
    tokens = document.tokens or []

    def ink(offsets: Offsets) -> str:
        return "".join(word for start, end in offsets for word in document.text[start:end].split())

    parts = [indices_of(getattr(record, name), tokens) for name in PARTS]
    for name, indices in zip(PARTS, parts, strict=True):
        moved = ink(offsets_of(indices, tokens)) != ink(getattr(record, name))
        omissions.add("span(s) that cut a token, moved to its edge", moved)
    return parts
