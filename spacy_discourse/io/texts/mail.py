"""E-mail: a document for each message, with its headers as meta."""

import codecs
import email
import email.policy
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from email.message import Message
from itertools import groupby

from ...core.document import Document
from ...core.errors import DiscourseError, file_error, one_line
from ...core.text import HIDDEN
from ..files import declared_encoding, decode, repair
from . import source as limits
from .pages import add_page
from .prose import Paragraphs
from .source import Source

MBOX_START = rb"From .{1,200} (Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +\w+ +\w+ .*\d:\d\d"

_HEADERS = ("from", "to", "cc", "subject", "date", "message-id", "in-reply-to")
_PADDING = re.compile(rb"(?im)(^|=|^content-transfer-encoding: *\S+)[ \t]+(?=\r?$)")
_QUOTE_MARKS = re.compile(r"(?:> ?)*")


def read(source: Source) -> Iterator[Document]:
    """The one message of an .eml file."""
    yield _document(source.data(), source)


def read_mbox(source: Source) -> Iterator[Document | DiscourseError]:
    """One message at a time. The standard library's `mailbox` needs a path, and so takes no pipe or gzip."""
    for number, data in enumerate(_messages(source), 1):
        try:
            yield _document(
                data, replace(source, name=f"{source.name}, message {number}", id=f"{source.id}-{number}")
            )
        except DiscourseError as error:
            yield error


def _messages(source: Source) -> Iterator[bytes]:
    message, lines = io.BytesIO(), source.byte_lines()
    first = next((line for line in lines if line.strip()), b"").removeprefix(codecs.BOM_UTF8)
    if first and not re.match(MBOX_START + rb"[^\r]*\s*\Z", first):
        raise file_error(
            source.name, "this is no mbox file, which starts like: From a@b.org Mon Jan 1 10:00:00 2024"
        )
    for line in lines:
        if line.startswith(b"From ") and re.match(MBOX_START, line):
            if message.getvalue().strip():
                yield message.getvalue()
            message = io.BytesIO()
        elif message.tell() <= limits.DOCUMENT_LIMIT:  # That is enough for it to be refused.
            message.write(
                line[1:] if line.startswith(b">") and line.lstrip(b">").startswith(b"From ") else line
            )
    if message.getvalue().strip():
        yield message.getvalue()


def _document(data: bytes, source: Source) -> Document:
    if len(data) > limits.DOCUMENT_LIMIT:
        raise file_error(source.name, f"the message is over the limit of {limits.DOCUMENT_LIMIT // 10**6} MB")
    if data.startswith((b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf")):  # An editor saved it.
        data = decode(data, source.name).encode()
    # An editor may also have changed its line ends, or padded them.
    data = _PADDING.sub(rb"\1", data if b"\n" in data else data.replace(b"\r", b"\n"))
    paragraphs = Paragraphs()
    try:
        message = email.message_from_bytes(data.lstrip(), policy=email.policy.default)
        meta = {name: repair(str(message[name])) for name in _HEADERS if name in message}
        _add_part(message, paragraphs, source)
    except DiscourseError:
        raise
    except Exception as error:  # The parser of headers raises all kinds on malformed ones.
        raise file_error(source.name, f"this message cannot be read ({one_line(error)})") from error
    return paragraphs.document(source.id, meta)


def _add_part(part: Message, paragraphs: Paragraphs, source: Source) -> None:
    kind = part.get_content_type()
    if kind in ("multipart/encrypted", "application/pkcs7-mime"):
        raise file_error(source.name, "the message is encrypted")
    if part.is_multipart():
        parts = [own for own in part.get_payload() if isinstance(own, Message)]
        if kind == "multipart/alternative":  # The same text in several forms, the plainest first.
            parts = [own for own in parts if _has_text(own)][:1]
        for own in parts:
            _add_part(own, paragraphs, source)
    elif kind in ("text/plain", "text/html") and part.get_content_disposition() != "attachment":
        text = _text(part, source)
        add_page(text, paragraphs, source.name) if kind == "text/html" else _add_plain(text, part, paragraphs)
        paragraphs.end()
    elif kind.startswith("multipart/"):
        raise file_error(source.name, "the message is damaged: the boundary between its parts is missing")
    elif not (kind.startswith("image/") or kind.endswith("-signature")):
        source.warn(f"the attachment {repair(part.get_filename() or kind)!r} is not read")


def _has_text(part: Message) -> bool:
    texts = (own for own in part.walk() if own.get_content_type() in ("text/plain", "text/html"))
    return any(_payload(own).strip() for own in texts)


def _payload(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _text(part: Message, source: Source) -> str:
    data, declared = _payload(part), declared_encoding(part.get_content_charset())
    if any("Base64Length" in type(defect).__name__ for defect in part.defects):
        raise file_error(source.name, "the message is damaged: its base64 is cut short")
    # ISO-2022 has only ASCII's bytes, so nothing else would tell that it is not UTF-8.
    return decode(
        data, source.name, source.options.encoding or (declared if data.isascii() else None), declared
    )


def _add_plain(text: str, part: Message, paragraphs: Paragraphs) -> None:
    """A quoted message is prose too: its marks stay in the text, and the pipeline does not see them."""
    text = re.sub(r"\r\n?", "\n", text)
    if str(part.get_param("format")).lower() == "flowed" and str(part.get_param("delsp")).lower() == "yes":
        text = re.sub(r"(?<!\n--) \n>*", "", text)
    for _, group in groupby(text.split("\n"), key=lambda line: _marks(line).count(">")):
        lines = list(group)
        prose = (HIDDEN * len(_marks(line)) + line[len(_marks(line)) :] for line in lines)
        paragraphs.add_verbatim("\n".join(lines), "\n".join(prose))
        paragraphs.end()


def _marks(line: str) -> str:
    found = _QUOTE_MARKS.match(line)
    return found[0] if found else ""
