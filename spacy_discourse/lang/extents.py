"""A list or a quotation belongs to its argument whole."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from string import ascii_lowercase

from ..core.records import Offsets, Record, merged, shared_characters
from ..core.relation_types import ATTRIBUTION

_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_FIRST_MARKER = re.compile(r"(?P<lead>\s*(?:[:—]\s*)?)(?P<marker>\(?[aAi1]\)|[a1]\.(?=\s)|[-*•–](?=\s))")
_LONGEST_ITEM = 1200  # In characters.
_QUOTATION = re.compile(r'„[^„“”]+[“”]|“[^“”]+”|«[^«»]+»|(?<![^\s(:])"(?=\S)[^"]+(?<=\S)"')
_FIRST_TO_LAST_WORD = re.compile(r"[$£€#@]?[^\W_](?:.*[^\W_])?%?", re.S)
_BREAK = re.compile(r"\n\s*\n")
_UP_TO_LAST_WORD = re.compile(r".*[^\W_][%)]?", re.S)


def with_whole_quotation(text: str, record: Record) -> Record:
    """An Attribution with all of each quotation that its content starts or ends in."""
    if record.type != ATTRIBUTION:
        return record
    first, last = record.arg2[0][0], record.arg2[-1][1]
    before, after = max(0, first - _LONGEST_ITEM), last + _LONGEST_ITEM
    start = max([before, *(gap.end() for gap in _BREAK.finditer(text, before, first))])
    end = gap.start() if (gap := _BREAK.search(text, last, after)) else after
    quoted = [
        words.span()
        for found in _QUOTATION.finditer(text, start, end)
        if shared_characters((found.span(),), record.arg2)
        and not shared_characters((found.span(),), record.connective + record.arg1)
        if (words := _FIRST_TO_LAST_WORD.search(text, *found.span()))
    ]
    return replace(record, arg2=merged([*record.arg2, *quoted]))


def with_whole_list(text: str, record: Record, sentence_starts: Sequence[int]) -> Record:
    """The relation with the whole of a list that its signal, or the end of its Arg2, introduces."""
    if not record.connective:
        return record
    signal_end, last = record.connective[-1][1], record.arg2[-1]
    if last[0] < signal_end:
        return record
    colon = text.find(":", signal_end, last[1] + 1)
    for lead in (signal_end, colon) if colon >= 0 else (signal_end,):
        if whole := _list_at(text, lead, sentence_starts):
            start = whole[0] if lead == signal_end else min(record.arg2[0][0], whole[0])
            arg1: Offsets = tuple(piece for piece in record.arg1 if piece[1] <= start or piece[0] >= whole[1])
            if arg1 and start >= signal_end:
                return replace(record, arg1=arg1, arg2=((start, whole[1]),))
    return record


def _list_at(text: str, position: int, sentence_starts: Sequence[int]) -> tuple[int, int] | None:
    """The characters of a list of two or more items that starts here."""
    first = _FIRST_MARKER.match(text, position)
    if not first or not (first["marker"].endswith(")") or first["lead"].strip() or "\n" in first["lead"]):
        return None
    last = first.end()
    for pattern in _later_markers(first["marker"]):
        end = _item_end(text, last, sentence_starts, is_last=False)
        if not (found := re.compile(pattern).search(text, last, end)):
            break
        last = found.end()
    words = _UP_TO_LAST_WORD.match(text, last, _item_end(text, last, sentence_starts, is_last=True))
    start = first.start("marker") if first["marker"].strip("-*•–") else first.end() + 1
    return (start, words.end()) if words and last > first.end() else None


def _later_markers(first: str) -> Iterator[str]:
    """Patterns for the second marker, the third, and so on."""
    name = first.strip("().")
    if not name.isalnum():
        return (rf"\n\s*{re.escape(first)}(?=\s)" for _ in count())
    series = {"a": ascii_lowercase, "A": ascii_lowercase.upper(), "i": _ROMAN, "1": map(str, range(1, 100))}
    return (rf"(?<=\s){re.escape(first.replace(name, later))}(?=\s)" for later in list(series[name])[1:])


def _item_end(text: str, start: int, sentence_starts: Sequence[int], is_last: bool) -> int:
    """How far an item can go. The next one's marker may open the next paragraph."""
    end = min(len(text), start + _LONGEST_ITEM)
    if paragraph := _BREAK.search(text, start + 3, end):
        end = paragraph.start() if is_last else paragraph.end() + 8
    if is_last:
        first = bisect_right(sentence_starts, start + 3)
        later = sentence_starts[first : first + 20]
        end = min([end, *(at for at in later if text[max(0, at - 4) : at].rstrip().endswith("."))])
    return end
