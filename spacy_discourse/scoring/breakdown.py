"""Which relations a parser finds, and how far its scores can be trusted."""

from ..evaluation.discourse.breakdown import (
    calibration,
    precision_by_threshold,
    recall_by_distance,
    recall_by_kind,
)

__all__ = ["calibration", "precision_by_threshold", "recall_by_distance", "recall_by_kind"]
