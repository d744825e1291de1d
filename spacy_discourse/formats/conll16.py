"""The CoNLL-2015/16 shared tasks: folders of `relations.json`, `parses.json` and `raw/`; system output."""

import json
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ..document import Document
from ..errors import DiscourseError, file_error
from ..files import read_text
from ..records import PARTS, Offsets, Record, in_text_order
from .checks import check, check_relation, field
from .conll16_parses import from_parse, text_from_words, to_parse
from .lines import is_index, json_lines, json_object, located, open_output
from .losses import Losses
from .raw import Claim, file_name, misfits, read_raw, warn_of, write_raw
from .relations import listed, named_connective, part_tokens, tidy_offsets
from .segments import segmented, sentences
from .tokens import Tokens, indices_of, offsets_of

PARSES_NAMES = ("parses.json", "pdtb-parses.json")
_RELATIONS_NAMES = ("relations.json", "pdtb-data.json", "output.json", "relations-no-senses.json")
_PART_NAMES = ("Connective", "Arg1", "Arg2")

_Lines = list[tuple[int, dict[str, Any]]]


def is_folder(folder: Path) -> bool:
    """Whether the folder has the task's files. System outputs may lie anywhere, so they do not count."""
    return _find(folder, (*PARSES_NAMES, *_RELATIONS_NAMES[:2])) is not None


def read(path: Path, texts: Path | None = None) -> Iterator[Document]:
    """A folder, or one file of relations against the parses and raw texts of `texts` or of its own folder."""
    own_folder = path if path.is_dir() else path.parent
    folder = own_folder if texts is None else texts if texts.is_dir() else texts.parent
    is_relations = path.is_file() and path.name not in PARSES_NAMES
    source = path if is_relations else _find(own_folder, _RELATIONS_NAMES)
    lines = _lines_by_document(source) if source else {}
    parses = _find(folder, PARSES_NAMES)
    if parses is None and not (folder / "raw").is_dir():
        cause = f"{folder} has neither parses.json nor raw/: name the folder that has them with --texts"
        raise file_error(path, cause)
    yield from _with_relations(folder, parses, lines, source or path)


def _with_relations(
    folder: Path, parses: Path | None, lines: dict[str, _Lines], source: Path
) -> Iterator[Document]:
    stale = []
    for document in _parsed_texts(parses, folder) if parses else _bare_texts(folder, lines, source):
        own = lines.pop(document.id, [])
        for number, data in own:
            with located(source, number):
                document.relations.append(_relation(data, document))
        document.relations = in_text_order(document.relations)
        if parses:  # Otherwise these claims have been tried on the raw text.
            stale += misfits(document.text, (claim for claim in _claims(own, source) if claim.words))
        yield document
    for id, unplaced in lines.items():
        raise file_error(source, f"document {id!r} is not in {parses or folder / 'raw'}", unplaced[0][0])
    warn_of(stale, source)


def _find(folder: Path, names: Iterable[str]) -> Path | None:
    return next((folder / name for name in names if (folder / name).is_file()), None)


def _lines_by_document(path: Path) -> dict[str, _Lines]:
    lines = defaultdict(list)
    for number, data in json_lines(path):
        with located(path, number):
            lines[str(field(data, "DocID", (str, int)))].append((number, data))
    return lines


def _raw_files(folder: Path) -> dict[str, Path]:
    return {unquote(path.name): path for path in sorted(folder.glob("raw/[!.]*")) if path.is_file()}


def _parsed_texts(path: Path, folder: Path) -> Iterator[Document]:
    raws, unread, rebuilt = _raw_files(folder), Losses(), 0
    for id, data in json_object(read_text(path), path).items():
        raw = raws.get(id) or raws.get(f"{id}.txt")
        try:
            document, forms = from_parse(id, data, unread)
            tokens = document.tokens or []
            if raw is None:
                document.text = text_from_words(forms, tokens)
        except DiscourseError as error:
            raise file_error(path, f"document {id!r}, {error}") from error
        rebuilt += raw is None
        if raw is not None:
            claims = [Claim(None, (token,), form) for token, form in zip(tokens, forms, strict=True)]
            document.text = read_raw(raw, claims, path)
        with located(path):
            check(document)
        yield document
    unread.warn(f"{path}: some syntax was left out")
    if rebuilt:
        cause = (
            f"{rebuilt} text(s) are not in raw/, so they were rebuilt from their words, without paragraphs"
        )
        warnings.warn(f"{folder}: {cause}", stacklevel=2)


def _bare_texts(folder: Path, lines: dict[str, _Lines], source: Path) -> Iterator[Document]:
    for id, raw in _raw_files(folder).items():
        yield Document(id, read_raw(raw, _claims(lines.get(id, []), source), source))


def _claims(lines: _Lines, source: Path) -> list[Claim]:
    claims = []
    for number, data in lines:
        with located(source, number):
            for name in _PART_NAMES:
                part = field(data, name, dict, default={})
                claims.append(Claim(number, _spans(part), field(part, "RawText", str, default="")))
    return claims


def _relation(data: dict[str, Any], document: Document) -> Record:
    connective = field(data, "Connective", dict, default={})
    parts = [
        _part(part, document) for part in (connective, field(data, "Arg1", dict), field(data, "Arg2", dict))
    ]
    senses = field(data, "Sense", list, default=[])
    if not all(isinstance(sense, str) for sense in senses):
        raise DiscourseError(f"the field 'Sense' should be a list of strings: got {senses!r:.40}")
    # The sense-only track withholds the type too.
    kind = field(data, "Type", str, default="") or ("Explicit" if parts[0] else "Implicit")
    record = listed(kind, senses, parts, field(connective, "RawText", str, default=""))
    check_relation(record, len(document.text))
    return record


def _spans(part: dict[str, Any]) -> Offsets:
    return tidy_offsets(field(part, "CharacterSpanList", list, default=[]))


def _part(part: dict[str, Any], document: Document) -> Offsets:
    """Gold data is read by its characters, and system output by its token numbers."""
    items, spans = field(part, "TokenList", list, default=[]), _spans(part)
    if document.tokens is None:
        if items and not spans:
            raise DiscourseError("token numbers need the parses.json that they count in")
        return spans
    indices = [_token_index(item, document.tokens) for item in items]
    return spans if spans and not any(map(is_index, items)) else offsets_of(indices, document.tokens)


def _token_index(item: Any, tokens: Tokens) -> int:
    """From a bare number, or from [start, end, number, sentence, number in the sentence]."""
    is_address = isinstance(item, list) and len(item) == 5 and all(map(is_index, item))
    index = item[2] if is_address else item
    if not is_index(index) or index >= len(tokens):
        raise DiscourseError(f"token {index!r:.40} is not among the document's {len(tokens)} in parses.json")
    start, end = tokens[index]
    if is_address and not (item[0] < end and start < item[1]):
        raise DiscourseError(
            f"token {index} is at characters {item[0]}-{item[1]}, but {start}-{end} in parses.json"
        )
    return index


def write(documents: Iterable[Document], folder: Path, losses: Losses) -> None:
    ids = count(1)
    (folder / "raw").mkdir(parents=True)
    with open_output(folder / "relations.json") as relations, open_output(folder / "parses.json") as parses:
        parses.write("{")
        for number, document in enumerate(map(segmented, documents)):
            write_raw(document.text, folder / "raw" / file_name(document.id))
            linkers = defaultdict(list)
            for data in _gold_lines(document, ids):
                relations.write(json.dumps(data) + "\n")
                for name, prefix in zip(_PART_NAMES, ("conn", "arg1", "arg2"), strict=True):
                    for address in data[name]["TokenList"]:
                        linkers[address[2]].append(f"{prefix}_{data['ID']}")
            entry = json.dumps(to_parse(document, linkers, losses))
            parses.write(f"{', ' if number else ''}{json.dumps(document.id)}: {entry}")
        parses.write("}\n")


def write_output(documents: Iterable[Document], path: Path, losses: Losses) -> None:
    """The one file that a system hands to the task's scorer."""
    with open_output(path) as out:
        for document in map(segmented, documents):
            for record in document.relations:
                parts = [{"TokenList": indices} for indices in part_tokens(record, document, losses)]
                out.write(json.dumps(_line(record, document, parts)) + "\n")


def _line(record: Record, document: Document, parts: list[dict[str, Any]]) -> dict[str, Any]:
    named = dict(zip(_PART_NAMES, parts, strict=True))
    return {**named, "DocID": document.id, "Sense": list(record.senses), "Type": record.type}


def _gold_lines(document: Document, ids: Iterator[int]) -> Iterator[dict[str, Any]]:
    tokens = document.tokens or []
    addresses = [
        [*tokens[index], index, number, index - sentence.start]
        for number, sentence in enumerate(sentences(document))
        for index in sentence
    ]
    for record in document.relations:
        parts = [
            {
                "CharacterSpanList": getattr(record, name),
                "RawText": " ".join(document.text[start:end] for start, end in getattr(record, name)),
                "TokenList": [addresses[index] for index in indices_of(getattr(record, name), tokens)],
            }
            for name in PARTS
        ]
        parts[0]["RawText"] = named_connective(record, document.text)
        yield {**_line(record, document, parts), "ID": next(ids)}
