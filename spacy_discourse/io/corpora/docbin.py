"""spaCy's own `.spacy` files, which `spacy train` reads."""

import json
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ...core.conversion import from_doc, to_doc
from ...core.document import Document
from ...core.errors import DiscourseError, file_error
from ..files import open_input
from .checks import as_json, check
from .context import Context, Omissions
from .tokens import default_pipeline

VERSION = 1
# A Doc has no id, meta or headings, so they travel in its user data, as JSON.
_KEY = "discourse_document"
_LABELS = ("headings", "locations")


def is_docbin(head: bytes) -> bool:
    """Whether a file starts as zlib's output does. No text starts so."""
    return head[:2] in (b"\x78\x9c", b"\x78\xda", b"\x78\x01")


def read(path: Path, context: Context) -> Iterator[Document]:
    """A Document for each Doc."""
    with open_input(path) as stream:
        data, unparsed = stream.read(), 0
    try:
        docs = list(DocBin(store_user_data=True).from_bytes(data).get_docs(Vocab()))
    except Exception as error:  # spaCy raises whatever the damage happens to cause.
        raise file_error(path, "this is not a whole .spacy file: it is damaged or cut short") from error
    for number, doc in enumerate(docs, 1):
        unparsed += doc._.discourse_data is None
        try:
            document = _document(doc, f"{path.stem}-{number}")
            check(document)
        except (KeyError, TypeError, ValueError) as error:
            raise file_error(path, f"Doc {number}: {error}") from error
        yield document
    if unparsed:
        warnings.warn(
            f"{path}: {unparsed} of {len(docs)} Docs have no stored relations. "
            "A DocBin keeps them only with store_user_data=True.",
            stacklevel=2,
        )


def _document(doc: Doc, default_id: str) -> Document:
    if _KEY not in doc.user_data:
        return from_doc(doc, default_id)
    stored = json.loads(doc.user_data[_KEY])
    if stored["version"] != VERSION:
        raise DiscourseError(f"its format version is {stored['version']}, and this release reads {VERSION}")
    document = from_doc(doc, stored["id"], stored["meta"])
    for name in _LABELS:
        setattr(document, name, stored.get(name) and [(start, label) for start, label in stored[name]])
    return document


def write(documents: Iterable[Document], path: Path, omissions: Omissions) -> None:
    docs = DocBin(store_user_data=True)
    for document in documents:
        doc = to_doc(document, default_pipeline())
        stored = {name: getattr(document, name) for name in ("id", "meta", *_LABELS)}
        doc.user_data[_KEY] = as_json({"version": VERSION, **stored}, document)
        docs.add(doc)
    docs.to_disk(path)
