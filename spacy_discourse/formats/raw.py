"""The raw text files that standoff formats point into."""

import codecs
import re
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from ..errors import DiscourseError, file_error
from ..files import decode, read_text
from ..records import Offsets, part_text

_UNSAFE_IN_NAMES = re.compile(r'[\0-\x1f%/\\:*?"<>|]|\A[. ]|[. ]\Z')


class Claim(NamedTuple):
    """What a line of an annotation file says about the raw text: its spans, and perhaps their words."""

    line: int | None
    offsets: Offsets
    words: str = ""


def read_raw(path: Path, claims: Sequence[Claim], source: Path) -> str:
    """The text that `source` annotates. Offsets that do not fit it are an error, not a misreading."""
    saved = _read(path)
    # Git and editors on Windows add carriage returns that the offsets never counted.
    text = min(dict.fromkeys([saved, saved.replace("\r\n", "\n")]), key=lambda t: len(misfits(t, claims)))
    found = misfits(text, claims)
    for claim in found:
        if claim.offsets[-1][1] > len(text):
            cause = f"a span ends at character {claim.offsets[-1][1]}, but {path} has only {len(text)}"
            raise file_error(source, cause, claim.line)
    # A few are normal: affixes are connectives in some languages, and tokenizers respell words.
    if len(found) >= 2 and 3 * len(found) > sum(bool(claim.offsets) for claim in claims):
        cause = (
            f"this span covers {part_text(text, found[0].offsets)[:40]!r}, and {len(found)} are off in all"
        )
        raise file_error(source, f"the offsets do not fit {path}: {cause}", found[0].line)
    warn_of(found, source, f"in {path}")
    return text


def misfits(text: str, claims: Iterable[Claim]) -> list[Claim]:
    """The claims whose spans have other words than they give, or, if they give none, cut a word."""
    return [claim for claim in claims if claim.offsets and not _fits(text, claim)]


def warn_of(found: Sequence[Claim], source: Path, where: str = "in this file") -> None:
    if found:
        fault = "cover other words than those given" if found[0].words else "cut a word"
        start, end = found[0].offsets[0]
        cause = f"{len(found)} span(s) {where} {fault}, first {start}-{end}: the offsets are used as they are"
        warnings.warn(str(file_error(source, cause, found[0].line)), stacklevel=3)


def write_raw(text: str, path: Path) -> None:
    data = text.encode()
    try:
        reads_back = decode(data, path) == text
    except DiscourseError:
        reads_back = False
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as out:
        out.write(data if reads_back else codecs.BOM_UTF8 + data)


def file_name(id: str) -> str:
    """A name that is safe on any system, from which `urllib.parse.unquote` gives the id back."""
    return _UNSAFE_IN_NAMES.sub(lambda unsafe: quote(unsafe[0], safe="").replace(".", "%2E"), id)


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _read(path: Path) -> str:
    try:
        return read_text(path)
    except DiscourseError:
        # The Wall Street Journal files have stray bytes that only Latin-1 takes, one character each.
        if path.is_file() and (data := path.read_bytes()).startswith(b".START"):
            return data.decode("latin-1")
        raise


def _fits(text: str, claim: Claim) -> bool:
    if claim.offsets[-1][1] > len(text):
        return False
    if claim.words:
        return letters(claim.words) == letters(part_text(text, claim.offsets))
    edges = (edge for span in claim.offsets for edge in span if 0 < edge < len(text))
    return not any(text[edge - 1].lower().islower() and text[edge].islower() for edge in edges)
