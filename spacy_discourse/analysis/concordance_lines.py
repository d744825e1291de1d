"""A concordance in columns, for the terminal."""

from collections.abc import Iterator, Sequence

from wcwidth import wcswidth

from ..core.tables import printable
from .concordance import Hit, fitted
from .frequencies import meta_text

_WIDEST_ID, _WIDEST_KEYWORD, _NARROWEST_CONTEXT = 24, 24, 16


def aligned_lines(
    hits: Sequence[Hit], meta: Sequence[str], width: int, room: int | None = None
) -> Iterator[str]:
    """To fit a line into `room`, senses are cut to their last level and contexts narrow."""
    names = [
        [_shortened(hit.document.id), *(_shortened(meta_text(hit.document, f)) for f in meta)] for hit in hits
    ]
    name_widths = [max(map(wcswidth, column)) for column in zip(*names, strict=True)]
    keywords = [hit.keyword for hit in hits]
    keyword_width = min(max(map(wcswidth, keywords), default=0), _WIDEST_KEYWORD)
    notes = [_note(hit) for hit in hits]
    if room is not None:
        room -= sum(name_widths) + 2 * len(name_widths) + keyword_width + 6
        if room - max(map(wcswidth, notes), default=0) < 2 * width:
            notes = [_note(hit, short=True) for hit in hits]
        width = max(_NARROWEST_CONTEXT, min(width, (room - max(map(wcswidth, notes), default=0)) // 2))
    for hit, name, keyword, note in zip(hits, names, keywords, notes, strict=True):
        left, keyword = hit.left(width), _padded(keyword, keyword_width)
        rest = keyword_width + width - wcswidth(keyword)  # A long keyword takes from its context.
        cells = [*map(_padded, name, name_widths), " " * (width - wcswidth(left)) + left, keyword]
        yield "  ".join([*cells, _padded(hit.right(max(rest, 0)), rest), note]).rstrip()


def _note(hit: Hit, short: bool = False) -> str:
    record = hit.record
    score = "" if record.score is None else f"{record.score:.4f}"
    senses = ";".join(sense.rpartition(".")[2] if short else sense for sense in record.senses)
    kind = "" if record.type in ("Explicit", senses) else record.type
    pair = f"({hit.connective})" if len(record.connective) > 1 else ""
    return printable(f"{score} {senses}" if short else f"{score} {senses} {kind} {pair}")


def _shortened(name: str) -> str:
    """Names mostly differ at their end."""
    name = printable(name)
    return name if wcswidth(name) <= _WIDEST_ID else "…" + fitted(name, _WIDEST_ID - 1, from_end=True)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - wcswidth(text))
