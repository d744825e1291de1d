"""PDTB-style discourse parsing for spaCy."""

from .display.docs import render
from .errors import DiscourseError
from .relation import Part, Relation

__all__ = ["DiscourseError", "Part", "Relation", "render"]
