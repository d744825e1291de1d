"""Scoring of discourse relations and of dependency parses."""
