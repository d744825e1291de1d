"""The DISRPT shared tasks: relations in a `.rels` table, and tokens in a `.conllu` or `.tok` file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path

from ..document import Document
from ..errors import DiscourseError, file_error
from ..records import Record
from ..senses import CLASSES, at_level, restore_case, tidy
from . import conllu, gum
from .disrpt_roles import Row, direction, to_relations
from .lines import located, numbered_lines, open_output, split_columns
from .losses import Losses
from .relations import KNOWN_TYPES, part_tokens, tidy_type
from .segments import segmented, sentences, words
from .tokens import format_ranges, indices_of, offsets_of, parse_ranges, runs

TOKEN_SUFFIXES = (".conllu", ".tok")
# As of 2025. Earlier years lack u1_raw, u2_raw and rel_type.
_COLUMNS = (
    *("doc", "unit1_toks", "unit2_toks", "unit1_txt", "unit2_txt", "u1_raw", "u2_raw", "s1_toks", "s2_toks"),
    *("unit1_sent", "unit2_sent", "dir", "rel_type", "orig_label", "label"),
)
_REQUIRED = ("doc", "unit1_toks", "unit2_toks", "unit1_txt", "unit2_txt", "dir", "label")
# The columns that number some tokens, each with the column that spells them.
_SPELT = {
    "unit1_toks": "unit1_txt",
    "unit2_toks": "unit2_txt",
    "s1_toks": "unit1_sent",
    "s2_toks": "unit2_sent",
}
_GAP = "<*>"
_MOST_TOKENS = 1_000_000

_Lines = list[tuple[int, dict[str, str]]]


def read(path: Path, texts: Path | None = None) -> Iterator[Document]:
    lines, token_file, notes = _lines_by_document(path), _find_token_file(path, texts), Losses()
    if token_file is not None:
        found = conllu.read_with_connectives(token_file)
    else:
        notes.add(
            "text(s) rebuilt from its sentences, with _ for other tokens and no connectives", len(lines)
        )
        found = ((_rebuild(id, own, path), []) for id, own in list(lines.items()))
    for document, connectives in found:
        rows, forms = [], words(document)
        for number, line in lines.pop(document.id, []):
            with located(path, number):
                rows.append(_row(line, forms))
        document.relations, unused = to_relations(rows, document, connectives)
        notes.add(
            "type(s) not given, taken as Explicit if a connective fits", sum(not row.type for row in rows)
        )
        notes.add("labelled connective(s) that fit no relation, left out", unused)
        notes.add("text(s) masked with underscores", bool(forms) and not "".join(forms).strip("_"))
        yield document
    for id, unplaced in lines.items():
        raise file_error(path, f"document {id!r} is not in {token_file}", unplaced[0][0])
    notes.warn(f"{path}" if token_file else f"{path} has no .conllu or .tok file (name one with --texts)")


def _find_token_file(path: Path, texts: Path | None) -> Path | None:
    if texts is not None and texts.is_file():
        return texts
    folders = [texts, texts / "dep"] if texts else [path.parent]
    folders += [folder / "dep" for folder in path.absolute().parents if not texts and gum.is_checkout(folder)]
    candidates = (folder / (path.stem + suffix) for folder in folders for suffix in TOKEN_SUFFIXES)
    found = next((file for file in candidates if file.is_file() and file != path), None)
    if found is None and texts is not None:
        raise file_error(path, f"{texts} has no {path.stem}.conllu or {path.stem}.tok")
    return found


def _lines_by_document(path: Path) -> dict[str, _Lines]:
    header: list[str] = []
    lines = defaultdict(list)
    for number, line in numbered_lines(path):
        if not line.strip() or line.split() == header:
            continue
        with located(path, number):
            if not header:
                header = [name.strip() for name in line.strip().split("\t")]
                if missing := [name for name in _REQUIRED if name not in header]:
                    raise DiscourseError(f"the header lacks the tab-separated columns {', '.join(missing)}")
                continue
            named = dict(zip(header, map(str.strip, split_columns(line, "\t", len(header))), strict=True))
        lines[named["doc"]].append((number, named))
    return lines


def _spelling(text: str) -> list[str]:
    return [word for word in text.split() if word != _GAP]


def _rebuild(id: str, lines: _Lines, path: Path) -> Document:
    """A stand-in for a missing token file: the words that the rows show."""
    shown: dict[int, str] = {}
    for number, line in lines:
        for numbers, spelt in _SPELT.items():
            with located(path, number):
                indices, forms = (
                    parse_ranges(line.get(numbers, ""), _MOST_TOKENS),
                    _spelling(line.get(spelt, "")),
                )
                if len(indices) == len(forms):
                    shown |= zip(indices, forms, strict=True)
                elif numbers.startswith("unit"):
                    raise DiscourseError(f"{numbers} has {len(indices)} tokens, but {spelt} has {len(forms)}")
    forms = [shown.get(index, "_") for index in range(max(shown, default=-1) + 1)]
    starts = accumulate((len(form) + 1 for form in forms), initial=0)
    return Document(
        id, " ".join(forms), tokens=[(at, at + len(form)) for form, at in zip(forms, starts, strict=False)]
    )


def _row(line: dict[str, str], forms: list[str]) -> Row:
    if line["dir"] not in ("1<2", "1>2"):
        raise DiscourseError(f"dir is 1<2 or 1>2: got {line['dir']!r:.40}")
    kind = line.get("rel_type", "")
    return Row(
        None if kind in ("", "_", "unknown") else tidy_type(kind),
        _senses(line.get("orig_label", ""), line["label"]),
        (_unit(line, "unit1_toks", forms), _unit(line, "unit2_toks", forms)),
        line["dir"],
        in_one_sentence=line.get("s1_toks") == line.get("s2_toks"),
    )


def _unit(line: dict[str, str], column: str, forms: list[str]) -> frozenset[int]:
    indices = sorted(set(parse_ranges(line[column], len(forms))))
    if not indices:
        raise DiscourseError(f"{column} is empty")
    found = " ".join(forms[index] for index in indices)
    if "".join(_spelling(found)) != "".join(_spelling(line[_SPELT[column]])):
        raise DiscourseError(f"tokens {line[column]} are {found!r:.60}, not {line[_SPELT[column]]!r:.60}")
    return frozenset(indices)


def _senses(original: str, label: str) -> tuple[str, ...]:
    """The corpus's own senses, unless `label` is a PDTB sense that differs: a system's answer goes there."""
    senses, labels = (
        tuple(restore_case(tidy(sense)) for sense in column.split(";") if sense.strip() not in ("", "_"))
        for column in (original, label)
    )
    levels = {at_level(sense, level).lower() for sense in senses for level in (1, 2, 3)}
    differs = any(
        "." in own and at_level(own, 1) in CLASSES and at_level(own, 3).lower() not in levels
        for own in labels
    )
    return labels if differs or not senses else senses


def write(documents: Iterable[Document], folder: Path, losses: Losses) -> None:
    """`NAME.rels`, `NAME.conllu` and `NAME.tok`, named after their folder."""
    with (
        open_output(folder / f"{folder.name}.rels") as rels,
        open_output(folder / f"{folder.name}.conllu") as parsed,
        open_output(folder / f"{folder.name}.tok") as plain,
    ):
        rels.write("\t".join(_COLUMNS) + "\n")
        for document in map(segmented, documents):
            labels = _connective_labels(document)
            parsed.writelines(conllu.format_document(document, losses, labels))
            rels.writelines(_rels_lines(document, losses))
            plain.writelines(_tok_lines(document, labels))


def _connective_labels(document: Document) -> list[str]:
    labels = ["Conn=O"] * len(document.tokens or ())
    for record in document.relations:
        if record.type == "Explicit":
            for first, last in runs(indices_of(record.connective, document.tokens or [])):
                labels[first : last + 1] = ["Conn=B-conn"] + ["Conn=I-conn"] * (last - first)
    return labels


def _line(columns: Iterable[str]) -> str:
    """Tabs and line breaks become "_" uncounted: the .conllu file has counted the same ones."""
    return "\t".join(Losses().fit(column) or "_" for column in columns) + "\n"


def _tok_lines(document: Document, labels: list[str]) -> Iterator[str]:
    yield _line([f"# newdoc id = {document.id}"])
    for number, (form, label) in enumerate(zip(words(document), labels, strict=True), 1):
        yield _line([str(number), form, *"_______", label])
    yield "\n"


def _rels_lines(document: Document, losses: Losses) -> Iterator[str]:
    tokens, forms = document.tokens or [], words(document)
    sentence_of = [sentence for sentence in sentences(document) for _ in sentence]

    def spelt(indices: Iterable[int]) -> str:
        return f" {_GAP} ".join(" ".join(forms[first : last + 1]) for first, last in runs(indices))

    for record in document.relations:
        connective, arg1, arg2 = part_tokens(record, document, Losses())
        if not (arg1 and arg2):
            losses.add("relation(s) that lack an argument")
            continue
        units = sorted([arg1, sorted({*arg2, *connective})])
        contexts = [range(sentence_of[unit[0]].start, sentence_of[unit[-1]].stop) for unit in units]
        raw = [
            f" {_GAP} ".join(
                " ".join(document.text[start:end].split()) for start, end in offsets_of(unit, tokens)
            )
            for unit in units
        ]
        shared = [document.id, *map(format_ranges, units), *map(spelt, units), *raw]
        shared += [*map(format_ranges, contexts), *map(spelt, contexts)]
        for sense in record.senses or [""]:
            yield _line([*shared, direction(sense, units[0] is arg1), *_labels(record, sense)])


def _labels(record: Record, sense: str) -> list[str]:
    """rel_type, orig_label and label, in lower case where a reader can undo that."""
    kind = record.type.lower() if record.type in KNOWN_TYPES.values() else record.type
    sense = sense.replace(";", "_")
    return [
        kind,
        sense.lower() if restore_case(sense.lower()) == sense else sense,
        at_level(sense, 2).lower(),
    ]
