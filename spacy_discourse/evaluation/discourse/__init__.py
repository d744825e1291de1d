"""Scoring discourse relations."""
