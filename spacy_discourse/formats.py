"""The public names for reading and writing corpora."""

from .io.corpora import read_corpus, write_corpus

__all__ = ["read_corpus", "write_corpus"]
