"""Scoring Documents against gold ones."""

from ..evaluation.discourse.conll16 import score_documents

__all__ = ["score_documents"]
