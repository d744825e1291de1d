"""The CoNLL-2015/16 shared tasks: folders of `relations.json`, `parses.json` and `raw/`; system output."""

import json
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ...core.document import Document
from ...core.errors import DiscourseError, file_error
from ...core.records import PARTS, Offsets, Record, in_text_order
from .checks import check, check_relation
from .conll16_parses import from_parse, text_from_words, to_parse
from .conll16_relations import PART_NAMES, PartEntry, RelationLine, relation_lines
from .context import Context
from .lines import json_object, located, open_output
from .losses import Losses
from .raw import Claim, count_misfits, file_name, misfits, read_raw, write_raw
from .relations import listed, named_connective, part_tokens
from .segments import segmented, sentences
from .tokens import Tokens, indices_of, offsets_of

PARSES_NAMES = ("parses.json", "pdtb-parses.json")
_RELATIONS_NAMES = ("relations.json", "pdtb-data.json", "output.json", "relations-no-senses.json")

_Lines = list[RelationLine]


def is_folder(folder: Path) -> bool:
    """Whether the folder has the task's files. System outputs may lie anywhere, so they do not count."""
    return _find(folder, (*PARSES_NAMES, *_RELATIONS_NAMES[:2])) is not None


def read(path: Path, context: Context) -> Iterator[Document]:
    """A folder, or one file of relations against the parses and raw texts of `texts` or of its own folder."""
    own_folder, texts = path if path.is_dir() else path.parent, context.texts
    folder = own_folder if texts is None else texts if texts.is_dir() else texts.parent
    is_relations = path.is_file() and path.name not in PARSES_NAMES
    source = path if is_relations else _find(own_folder, _RELATIONS_NAMES)
    lines = _lines_by_document(source, context) if source else {}
    parses = _find(folder, PARSES_NAMES)
    if parses is None and not (folder / "raw").is_dir():
        cause = f"{folder} has neither parses.json nor raw/: name the folder that has them with --texts"
        raise file_error(path, cause)
    yield from _with_relations(folder, parses, lines, source or path, context)


def _with_relations(
    folder: Path, parses: Path | None, lines: dict[str, _Lines], source: Path, context: Context
) -> Iterator[Document]:
    texts = _parsed_texts(parses, folder, context) if parses else _bare_texts(folder, lines, source, context)
    for document in texts:
        own = lines.pop(document.id, [])
        for line in own:
            with context.flaws.skipping("line(s) skipped", source, line.number):
                document.relations.append(_relation(line, document))
        document.relations = in_text_order(document.relations)
        if parses:  # Otherwise these claims have been tried on the raw text.
            found = misfits(document.text, (claim for claim in _claims(own) if claim.words))
            count_misfits(found, f"document {document.id!r}", source, context)
        yield document
    for id, unplaced in lines.items():
        raise file_error(source, f"document {id!r} is not in {parses or folder / 'raw'}", unplaced[0].number)


def _find(folder: Path, names: Iterable[str]) -> Path | None:
    return next((folder / name for name in names if (folder / name).is_file()), None)


def _lines_by_document(path: Path, context: Context) -> dict[str, _Lines]:
    lines = defaultdict(list)
    for line in relation_lines(path, context.encoding):
        lines[line.document].append(line)
    return lines


def _raw_files(folder: Path) -> dict[str, Path]:
    return {unquote(path.name): path for path in sorted(folder.glob("raw/[!.]*")) if path.is_file()}


def _parsed_texts(path: Path, folder: Path, context: Context) -> Iterator[Document]:
    raws, unread, rebuilt = _raw_files(folder), Losses(), 0
    for id, data in json_object(context.text(path), path).items():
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
            document.text = read_raw(raw, claims, path, context)
        with located(path):
            check(document)
        yield document
    unread.warn(f"{path}: some syntax was left out")
    if rebuilt:
        cause = (
            f"{rebuilt} text(s) are not in raw/, so they were rebuilt from their words, without paragraphs"
        )
        warnings.warn(f"{folder}: {cause}", stacklevel=2)


def _bare_texts(folder: Path, lines: dict[str, _Lines], source: Path, context: Context) -> Iterator[Document]:
    for id, raw in _raw_files(folder).items():
        yield Document(id, read_raw(raw, _claims(lines.get(id, [])), source, context))


def _claims(lines: _Lines) -> list[Claim]:
    return [Claim(line.number, part.spans, part.words) for line in lines for part in line.parts]


def _relation(line: RelationLine, document: Document) -> Record:
    parts = [_offsets(part, document.tokens) for part in line.parts]
    # The sense-only track withholds the type too.
    kind = line.type or ("Explicit" if parts[0] else "Implicit")
    record = listed(kind, line.senses, parts, line.parts[0].words)
    check_relation(record, len(document.text))
    return record


def _offsets(part: PartEntry, tokens: Tokens | None) -> Offsets:
    """Gold data is read by its characters, and system output by its token numbers."""
    if tokens is None:
        if part.tokens and not part.spans:
            raise DiscourseError("token numbers need the parses.json that they count in")
        return part.spans
    for index in part.tokens:
        if not 0 <= index < len(tokens):
            raise DiscourseError(f"token {index} is not among the document's {len(tokens)} in parses.json")
    for index, (first, last) in part.places.items():
        start, end = tokens[index]
        if not (first < end and start < last):
            raise DiscourseError(
                f"token {index} is at characters {first}-{last}, but {start}-{end} in parses.json"
            )
    is_gold = part.spans and part.places.keys() >= set(part.tokens)
    return part.spans if is_gold else offsets_of(part.tokens, tokens)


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
                for name, prefix in zip(PART_NAMES, ("conn", "arg1", "arg2"), strict=True):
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
    named = dict(zip(PART_NAMES, parts, strict=True))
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
