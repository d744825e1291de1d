"""Multilingual weights for `neural_discourse_parser`, which finds them through an entry point."""
