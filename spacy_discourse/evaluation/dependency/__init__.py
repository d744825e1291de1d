"""Dependency scoring by tokens and by whole sentences, after Ballesteros, Herrera, Francisco and Gervás."""

from .evaluation import score_examples, score_files
from .scores import Scores

__all__ = ["Scores", "score_examples", "score_files"]
