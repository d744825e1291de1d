"""Texts to parse, from tables and documents. The documents' libraries are the `documents` extra."""
