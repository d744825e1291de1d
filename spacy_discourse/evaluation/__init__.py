"""Scoring discourse parsers and dependency parsers."""
