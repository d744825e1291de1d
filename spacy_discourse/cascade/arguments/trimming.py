"""The edges of arguments. As in the PDTB, punctuation at either end is not part of one."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..draft import Draft, Ranges
from ..linear.arrays import Array, columns, running_total
from ..model import Model
from ..syntax.spelling import Flag
from ..syntax.view import View
from ..syntax.words import Words

_KEPT = (Flag.WORD | Flag.SYMBOL).value


def types_with_connective_inside(gold: Sequence[Draft]) -> list[str]:
    """The types whose connective a corpus mostly leaves in Arg2, as the PDTB does for AltLex."""
    votes: Counter[str] = Counter()
    for draft in gold:
        if draft.connective:
            votes[draft.type] += 1 if any(start <= draft.anchor < end for start, end in draft.arg2) else -1
    return sorted(+votes)


class Trimmer:
    """Turns ranges of whole units or sentences into arguments."""

    def __init__(self, model: Model, view: View) -> None:
        words = view.words
        self._connective_inside = model.tables.connective_inside
        self._is_word, self._is_kept = words.is_word.tobytes(), (words.flags & _KEPT).astype(bool).tobytes()
        self._open = view.bracket_depth.data

    def set_arguments(self, draft: Draft, arg1: Ranges, arg2: Ranges) -> None:
        """Either argument ends up empty if it has no word besides the connective."""
        cuts = () if draft.type in self._connective_inside else draft.connective
        draft.arg1, draft.arg2 = self._trimmed(arg1, draft.connective), self._trimmed(arg2, cuts)

    def _trimmed(self, pieces: Sequence[tuple[int, int]], cuts: Ranges) -> Ranges:
        for cut_start, cut_end in cuts:
            if pieces and cut_start < pieces[-1][1] and cut_end > pieces[0][0]:
                pieces = [half for a, b in pieces for half in ((a, min(b, cut_start)), (max(a, cut_end), b))]
        trimmed: Ranges = ()
        for start, end in pieces:
            if self._is_word.find(1, start, end) >= 0:
                trimmed += (self._piece(start, end),)
        return trimmed

    def _piece(self, start: int, end: int) -> tuple[int, int]:
        first, stop = self._is_kept.find(1, start, end), self._is_kept.rfind(1, start, end) + 1
        if self._open[first] != self._open[stop]:  # Keep a bracket whose partner is inside.
            for wider in ((first, stop + 1), (first - 1, stop), (first, stop + 2)):
                if start <= wider[0] and wider[1] <= end and self._open[wider[0]] == self._open[wider[1]]:
                    return wider
        return first, stop


class Fingerprints:
    """Tells whether ranges hold just the words of a gold argument, punctuation and the connective aside."""

    def __init__(self, words: Words) -> None:
        marks = np.random.default_rng(0).integers(2**63, size=words.size, dtype=np.uint64)
        self._total = running_total(marks * words.is_word)

    def of_ranges(self, start: Array, end: Array, connectives: Array) -> Array:
        """`connectives` are laid out as `as_spans` does, one for each range."""
        total = self._total
        fingerprint = total[end] - total[start]
        for cut_start, cut_end in (connectives[:2], connectives[2:]):
            fingerprint -= total[cut_end.clip(start, end)] - total[cut_start.clip(start, end)]
        return fingerprint

    def of_parts(self, parts: Sequence[Ranges], connectives: Array) -> Array:
        owner, start, end = columns([(n, *piece) for n, part in enumerate(parts) for piece in part], 3)
        fingerprints = np.zeros(len(parts), dtype=np.uint64)
        np.add.at(fingerprints, owner, self.of_ranges(start, end, connectives[:, owner]))
        return fingerprints
