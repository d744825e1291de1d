"""The public names for scoring dependency parsers."""

from .evaluation.dependency import Scores, score_examples, score_files

__all__ = ["Scores", "score_examples", "score_files"]
