"""Test cases as text with inline markup: `[1 We left] [c because] [2 it rained].`"""

import re

from spacy_discourse.core.document import Document
from spacy_discourse.core.records import Record

MARK = re.compile(r"\[([12c]) ([^\]]*)\]")


def document(marked, sense="Contingency.Cause.Reason", type=None, id="doc"):
    """A Document with the one relation that is marked. A part may be marked several times."""
    text, read, parts = "", 0, {"1": [], "2": [], "c": []}
    for mark in MARK.finditer(marked):
        text += marked[read : mark.start()]
        parts[mark[1]].append((len(text), len(text) + len(mark[2])))
        text += mark[2]
        read = mark.end()
    type = type or ("Explicit" if parts["c"] else "Implicit")
    record = Record(type, (sense,), tuple(parts["c"]), tuple(parts["1"]), tuple(parts["2"]))
    return Document(id, text + marked[read:], [record] if read else [])
