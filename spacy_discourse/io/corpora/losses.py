"""Counting what a conversion leaves behind, so that nothing is lost silently."""

import re
import warnings
from collections import Counter


class Losses:
    """Counts under descriptions that read well after a number, like "relation score(s)"."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def add(self, what: str, count: int = 1) -> None:
        if count:
            self._counts[what] += count

    def fit(self, value: str, separators: str = "") -> str:
        """The value with "_" for line breaks, tabs and the format's own separators."""
        fitted = re.sub(f"[\t\n\r\0{re.escape(separators)}]", "_", value)
        self.add("separator(s) inside a name or a label, written as _", fitted != value)
        return fitted

    def warn(self, heading: str) -> None:
        if self._counts:
            counts = "; ".join(f"{count:,} {what}" for what, count in self._counts.items())
            warnings.warn(f"{heading}: {counts}", stacklevel=3)
