"""What the readers of one corpus share."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..files import read_text
from .flaws import Flaws
from .lines import numbered_lines
from .losses import Losses


@dataclass(frozen=True)
class Context:
    """`notes` counts what is no flaw of the corpus, but is left out or inferred."""

    texts: Path | None = None
    encoding: str | None = None
    flaws: Flaws = field(default_factory=Flaws)
    notes: Losses = field(default_factory=Losses)

    def text(self, path: Path) -> str:
        return read_text(path, self.encoding)

    def lines(self, path: Path) -> Iterator[tuple[int, str]]:
        return numbered_lines(path, self.encoding)
