"""The figures that a parser is trained and chosen by."""

from ..evaluation.discourse.summary import summarize

__all__ = ["summarize"]
