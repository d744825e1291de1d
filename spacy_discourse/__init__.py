"""PDTB-style discourse parsing for spaCy."""

from .errors import DiscourseError
from .relation import Part, Relation

__all__ = ["DiscourseError", "Part", "Relation"]
