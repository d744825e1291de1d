"""Reading and writing corpora. Each format has a file, with its reader and its writer."""

from .reading import read_corpus
from .writing import write_corpus

__all__ = ["read_corpus", "write_corpus"]
