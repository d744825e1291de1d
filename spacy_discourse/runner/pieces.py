"""Cutting a clean text into pieces small enough for any pipeline."""

import re
from dataclasses import dataclass

PIECE_CHARACTERS = 50_000
CONTEXT_CHARACTERS = 1_500

# Where to cut, best first: after a paragraph, a sentence, a word.
_BOUNDARIES = (re.compile("\n\n"), re.compile(r"""[.!?…]["')\]]* |[。！？](?!\s)"""), re.compile(" "))


@dataclass(frozen=True, slots=True)
class Piece:
    """The characters `start` to `end` of a text, with some of the text on either side.

    The context lets a relation reach across a cut. It belongs to the piece that holds its connective.
    """

    text: str
    # All three count from the start of the whole text. `offset` is where `text` begins.
    offset: int
    start: int
    end: int

    def __len__(self) -> int:
        return self.end - self.start


def cut(text: str, size: int = PIECE_CHARACTERS, context: int = CONTEXT_CHARACTERS) -> list[Piece]:
    """Pieces of at most `size` characters that cover the text. An empty text is one empty piece."""
    pieces: list[Piece] = []
    start = 0
    while start < len(text) or not pieces:
        end = _last_boundary(text, start + size // 2, start + size)
        left = _first_boundary(text, start - context, start - context // 4)
        right = _last_boundary(text, end + context // 4, end + context)
        pieces.append(Piece(text[left:right].rstrip(), left, start, end))
        start = end
    return pieces


def _first_boundary(text: str, low: int, high: int) -> int:
    return 0 if low <= 0 else _best_boundaries(text, low, high)[0]


def _last_boundary(text: str, low: int, high: int) -> int:
    return len(text) if high >= len(text) else _best_boundaries(text, low, high)[-1]


def _best_boundaries(text: str, low: int, high: int) -> list[int]:
    for pattern in _BOUNDARIES:
        if found := [match.end() for match in pattern.finditer(text, low, high)]:
            return found
    return [high]
