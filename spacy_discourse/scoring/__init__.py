"""Scoring of discourse relations, and counts of what a corpus holds."""
