"""The raw texts that standoff formats point into, and how a file counted their characters."""

import codecs
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, product
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from ...core.errors import DiscourseError, file_error
from ...core.records import Offsets, part_text
from ..files import decode
from .context import Context

_CLOSING = ",.;:!?)，。、；：！？）”"
# How many ragged edges fewer an unusual way of counting must give, to be more than luck.
_DOUBT = 2


@dataclass(frozen=True)
class Counting:
    """A text, and the places at which its offsets count a character that it lacks."""

    text: str
    extra: Sequence[int] = ()
    doubt: int = 0

    def placed(self, offsets: Offsets) -> Offsets:
        spans = ((a - bisect_left(self.extra, a), b - bisect_left(self.extra, b)) for a, b in offsets)
        return tuple((start, end) for start, end in spans if start < end)

    def ragged_edges(self, offsets: Offsets) -> int:
        """Annotators' spans start and end at the edges of words, in any script."""
        text = self.text
        return sum(
            2
            if end > len(text)
            else (opens_badly(text, start) or cuts_word(text, start))
            + (text[end - 1].isspace() or cuts_word(text, end))
            for start, end in self.placed(offsets)
        )


def countings(saved: str, is_marked: bool) -> Iterator[Counting]:
    """The likeliest first. The PDTB Annotator counts as Java does: a byte order mark, and an emoji twice.

    Git and editors add and remove marks and carriage returns after the annotation was made.
    """
    mark = [(r"\A", 0), ("", 0)] if is_marked else [("", 0), (r"\A", _DOUBT)]
    returns = [("", 0)] if "\r" in saved else [("", 0), ("\n", _DOUBT)]
    wide = [("", 0), ("[\U00010000-\U0010ffff]", 1)]
    for text, *choices in product(earlier_forms(saved), mark, returns, wide):
        found = sorted(at.start() for pattern, _ in choices if pattern for at in re.finditer(pattern, text))
        yield Counting(text, [at + n for n, at in enumerate(found)], sum(doubt for _, doubt in choices))


def earlier_forms(saved: str) -> list[str]:
    """The text as it is, and before it gained padding or carriage returns, or had its accents decomposed."""
    texts = [form for text in (saved, _unpadded(saved)) for form in (text, text.replace("\r\n", "\n"))]
    return list(dict.fromkeys([*texts, *(unicodedata.normalize("NFC", text) for text in texts)]))


def _unpadded(text: str) -> str:
    """Without the spaces that end every line. Those that only some lines have may be the author's."""
    lines = [line.rstrip("\r") for line in text.split("\n")[:-1] if line.strip()]
    width = min((len(line) - len(line.rstrip(" \t")) for line in lines), default=0)
    return re.sub(rf"(?m)[ \t]{{1,{width}}}(?=\r?$)", "", text) if width else text


def cuts_word(text: str, edge: int) -> bool:
    return 0 < edge < len(text) and text[edge - 1].lower().islower() and text[edge].islower()


def opens_badly(text: str, start: int) -> bool:
    return text[start].isspace() or text[start] in _CLOSING


_CHINESE = re.compile("[\u3400-\u9fff]")
_UNSAFE_IN_NAMES = re.compile(r'[\0-\x1f%/\\:*?"<>|]|\A[. ]|[. ]\Z')


class Claim(NamedTuple):
    """What a line of an annotation file says about the raw text: its spans, and perhaps their words."""

    line: int | None
    offsets: Offsets
    words: str = ""
    # The line's connective. It may be a suffix, as in Turkish, so its edges may cut a word.
    connective: Offsets = ()


def read_raw(path: Path, claims: Sequence[Claim], source: Path, context: Context) -> str:
    """The text that `source` annotates. Offsets that do not fit it are an error, not a misreading."""
    text = min(earlier_forms(context.text(path)), key=lambda text: len(misfits(text, claims)))
    _check_fit(text, path, claims, source, context)
    return text


def read_counted(path: Path, claims: Sequence[Claim], source: Path, context: Context) -> Counting:
    """As `read_raw`, for the PDTB Annotator's files, whose offsets may have to be moved."""
    saved = context.text(path)
    with path.open("rb") as file:
        is_marked = file.read(3) == codecs.BOM_UTF8 and not _needs_mark(saved, path)

    def placed(counting: Counting) -> list[Claim]:
        return [
            Claim(c.line, counting.placed(c.offsets), c.words, counting.placed(c.connective)) for c in claims
        ]

    def badness(counting: Counting) -> int:
        if any(claim.words for claim in claims):
            return counting.doubt + 2 * len(misfits(counting.text, placed(counting)))
        return counting.doubt + sum(counting.ragged_edges(claim.offsets) for claim in claims)

    best = min(countings(saved, is_marked), key=badness)
    _check_fit(best.text, path, placed(best), source, context)
    return best


def _check_fit(text: str, path: Path, claims: Sequence[Claim], source: Path, context: Context) -> None:
    """Spans past the end are left to the reader, which knows what they cost."""
    inside = [claim for claim in claims if claim.offsets and claim.offsets[-1][1] <= len(text)]
    found = misfits(text, inside)
    if len(found) >= 2 and 3 * len(found) > len(inside):
        first = part_text(text, found[0].offsets)[:40]
        cause = f"the offsets do not fit {path}: this span covers {first!r}, and {len(found)} are off in all"
        raise file_error(source, cause, found[0].line)
    count_misfits(found, str(path), source, context)


def count_misfits(found: Iterable[Claim], text_name: str, source: Path, context: Context) -> None:
    for claim in found:
        fault = "cover other words than those given" if claim.words else "cut a word"
        cause = f"characters {claim.offsets[0][0]}-{claim.offsets[-1][1]} of {text_name} {fault}"
        context.flaws.add(f"span(s) that {fault}, used as they are", source, cause, claim.line)


def misfits(text: str, claims: Iterable[Claim]) -> list[Claim]:
    """The claims whose spans have other words than they give, or, if they give none, cut a word."""
    return [claim for claim in claims if claim.offsets and not _fits(text, claim)]


def write_raw(text: str, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as out:
        out.write(text.encode("utf-8-sig" if _needs_mark(text, path) else "utf-8"))


def _needs_mark(text: str, path: Path) -> bool:
    try:
        return decode(text.encode(), path) != text
    except DiscourseError:
        return True


def file_name(id: str) -> str:
    """A name that is safe on any system, from which `urllib.parse.unquote` gives the id back."""
    return _UNSAFE_IN_NAMES.sub(lambda unsafe: quote(unsafe[0], safe="").replace(".", "%2E"), id)


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", text)))


def _fits(text: str, claim: Claim) -> bool:
    if claim.offsets[-1][1] > len(text):
        return False
    if claim.words:
        return letters(claim.words) == letters(part_text(text, claim.offsets))
    if _CHINESE.search(text, *claim.offsets[0]):  # It shows no word edges, but no span opens with a comma.
        return not opens_badly(text, claim.offsets[0][0])
    edges = set(chain(*claim.offsets)) - set(chain(*claim.connective))
    return not any(cuts_word(text, edge) for edge in edges)
