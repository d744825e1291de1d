"""The choices that training makes among the cascade's variants. They are stored with the weights."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from ..core.errors import DiscourseError

PAPER_LOCATORS = ("three-tags", "three-tags-test", "three-tags-train-test", "two-tags", "same-or-previous")
CHOICES: dict[str, tuple[str | bool, ...]] = {
    "learner": ("maxent", "perceptron"),
    "sense_learner": ("maxent", "perceptron"),
    "locator": ("ranker", *PAPER_LOCATORS),
    "arguments": ("edges", "units", "words"),
    "features": ("full", "paper"),
    "coverage": ("full", "paper"),
    "none_class": (True, False),
}


@dataclass(frozen=True)
class CascadeSettings:
    learner: str = "maxent"  # Of every classifier and ranker but the next. Sequences use the perceptron.
    sense_learner: str = "maxent"  # Of explicit senses, the paper's Table 9.
    locator: str = "ranker"  # Of Arg1's sentence; the others are the rows of Table 5.
    arguments: str = "edges"  # Rank each of their edges, rank ranges of clause units, or label words.
    features: str = "full"
    coverage: str = "full"  # "paper": explicit relations, and others between sentences of one paragraph.
    none_class: bool = True  # May two adjacent sentences have no relation?
    seed: int = 0

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                valid = ", ".join(str(choice).lower() for choice in choices)
                raise DiscourseError(f"the setting {name} is one of {valid}: got {getattr(self, name)!r}")
        if not isinstance(self.seed, int) or self.seed < 0:
            raise DiscourseError(f"the seed is a whole number from 0 up: got {self.seed!r}")

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> "CascadeSettings":
        """From a `preset`, with the other entries changing it."""
        changes = dict(config)
        preset = changes.pop("preset", "default")
        if preset not in PRESETS:
            raise DiscourseError(f"preset is one of {', '.join(PRESETS)}: got {preset!r}")
        if unknown := sorted(changes.keys() - asdict(cls()).keys()):
            raise DiscourseError(
                f"there is no setting {unknown[0]!r}: there are preset, {', '.join(CHOICES)}"
            )
        return replace(PRESETS[preset], **changes)


PRESETS = {
    "default": CascadeSettings(),
    "paper": CascadeSettings("perceptron", "perceptron", "three-tags-test", "words", "paper", "paper"),
}
