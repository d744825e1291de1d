"""The public names for reading and writing corpora."""

from .io.corpus import read_corpus, write_corpus

__all__ = ["read_corpus", "write_corpus"]
