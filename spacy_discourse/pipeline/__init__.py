"""Thin spaCy components and their factories."""
