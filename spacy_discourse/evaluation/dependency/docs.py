"""Docs, in memory or in a `.spacy` file, as a treebank."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ...core.errors import file_error
from .treebank import ROOT, Codebook, Column, Treebank

_STRINGS = ("ORTH", "DEP", "LEMMA", "POS", "TAG", "MORPH")


def read_doc_bin(data: bytes, path: Path) -> Treebank:
    try:
        treebank = from_docs(DocBin().from_bytes(data).get_docs(Vocab()), str(path))
    except Exception as error:  # Damage surfaces as any of zlib's, msgpack's, numpy's or spaCy's errors.
        raise file_error(path, "this is not a .spacy file, or it is damaged") from error
    if not treebank.labels.test(bool).any():
        raise file_error(path, "none of its Docs has a dependency parse")
    return treebank


def from_docs(docs: Iterable[Doc], source: str) -> Treebank:
    book = Codebook()
    blocks = [np.zeros((0, 3 + len(_STRINGS)), dtype=np.int32)]
    blocks += [_rows(doc, number, book) for number, doc in enumerate(docs, 1) if len(doc)]
    places, is_first, distances, *codes = np.concatenate(blocks).T
    forms, labels, *tags = (_column(column, list(book)) for column in codes)
    lemmas, upos, xpos, features = (column.map(lambda value: value or "_") for column in tags)
    return Treebank(
        source=source,
        unit="document",
        places=places,
        sentences=np.cumsum(is_first, dtype=np.int32) - 1,
        forms=forms,
        heads=np.where(distances == 0, ROOT, np.arange(len(places)) + distances).astype(np.int32),
        labels=labels,
        lemmas=lemmas,
        upos=upos,
        xpos=xpos,
        features=features,
    )


def _rows(doc: Doc, number: int, book: Codebook) -> np.ndarray:
    """For each token: the Doc's number, whether a sentence starts, the way to its head, and _STRINGS."""
    array = doc.to_array(["SENT_START", "HEAD", *_STRINGS])
    is_first = array[:, 0] == 1
    is_first[0] = True
    hashes, inverse = np.unique(array[:, 2:].ravel(), return_inverse=True)
    codes = book.encode(doc.vocab.strings[key] for key in hashes.tolist())[inverse].reshape(len(doc), -1)
    distances = array[:, 1].astype(np.int64)
    return np.column_stack([np.full(len(doc), number), is_first, distances, codes]).astype(np.int32)


def _column(codes: np.ndarray, strings: list[str]) -> Column:
    used, inverse = np.unique(codes, return_inverse=True)
    return Column(inverse.astype(np.int32), [strings[code] for code in used])
