"""Relations in a `.rels` table, with their labels, and tokens in a `.conllu` or `.tok` file."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, product, starmap
from operator import eq
from pathlib import Path

from ....core.document import Document
from ....core.errors import DiscourseError, file_error
from ....core.records import Record
from ....core.relation_types import ENTREL, EXPLICIT, NOREL
from ....core.senses import at_level, restore_case, tidy
from .. import conllu, gum
from ..context import Context, Omissions, open_output, split_columns
from ..raw import letters
from ..relations import KNOWN_TYPES, part_tokens, tidy_type
from ..tokens import format_ranges, indices_of, offsets_of, parse_ranges, runs, segmented, sentences, words
from .units import Habits, Row, Unit, direction, to_relations

YEARS = (2025, 2024, 2023, 2021)
CONNECTIVE_LABEL = re.compile(r"Conn=.*|Seg=[BI]-Conn", re.IGNORECASE)
OLD_CONNECTIVE_LABELS = {"Conn=B-conn": "Seg=B-Conn", "Conn=I-conn": "Seg=I-Conn"}  # Until 2023.
# Each label's senses in the PDTB-style corpora, after the task's mapping_disrpt25.json.
_SENSES_2025 = {
    "alternation": "expansion.disjunction, expansion.alternative, alternative",
    "attribution": "",
    "causal": "contingency.cause, contingency.negative-cause, causation",
    "comment": "",
    "concession": "comparison, comparison.concession, comparison.degree, comparison.pragmatic concession",
    "condition": "contingency, contingency.condition, contingency.negative-condition, conditional, "
    "contingency.pragmatic condition",
    "conjunction": "expansion.conjunction, expansion.list, conjunction",
    "contrast": "comparison.contrast, comparison.pragmatic contrast, expansion.correction, "
    "expansion.exception, expansion.substitution, contrast",
    "elaboration": "expansion, expansion.genexpansion, expansion.instantiation, expansion.level-of-detail",
    "explanation": "contingency.cause+belief, contingency.cause+speechact, contingency.pragmatic cause",
    "frame": "",
    "mode": "comparison.similarity, expansion.manner",
    "organization": "expansion.progression, progression, interrupted",
    "purpose": "contingency.purpose, contingency.goal, purpose",
    "query": "hypophora",
    "reformulation": "expansion.equivalence, expansion.restatement, repetition",
    "temporal": "temporal, temporal.asynchronous, temporal.synchronous, temporal.synchrony",
}
_LABELS_2025 = {
    sense: label for label, senses in _SENSES_2025.items() for sense in senses.split(", ") if sense
}


def label_of(sense: str, year: int = 2025) -> str | None:
    """None for a sense that the task has no label for, like EntRel."""
    second_level = ".".join(sense.split(".")[:2])
    if year == 2025:
        return _LABELS_2025.get(second_level.lower()) or _LABELS_2025.get(at_level(sense, 2).lower())
    if sense in (ENTREL, NOREL):
        return None
    return second_level.lower() if year == 2024 else second_level


def labelled_sense(senses: tuple[str, ...], label: str) -> str | None:
    """The one of a row's senses that its label stands for. None shows that the label is a system's answer."""
    label = label.lower()
    for sense in senses:
        # Some files cut "Expansion.Level-of-detail" at its hyphen.
        if label == label_of(sense) or any(
            own.lower().startswith(label) for own in (sense, at_level(sense, 3))
        ):
            return sense
    # Of another inventory's senses we cannot tell the labels.
    is_open = "." not in label and not all(map(label_of, senses))
    is_foreign = is_open or not (label in _SENSES_2025 or label_of(label))
    return senses[0] if senses and is_foreign else None


HEADER = r'\s*"?doc\b.*\bunit1_toks\b'
TOKEN_SUFFIXES = (".conllu", ".tok")
# As of 2025. Earlier years lack u1_raw, u2_raw and rel_type.
COLUMNS = (
    *("doc", "unit1_toks", "unit2_toks", "unit1_txt", "unit2_txt", "u1_raw", "u2_raw", "s1_toks", "s2_toks"),
    *("unit1_sent", "unit2_sent", "dir", "rel_type", "orig_label", "label"),
)
GAP = "<*>"
_REQUIRED = ("doc", "unit1_toks", "unit2_toks", "unit1_txt", "unit2_txt", "dir", "label")
# The columns that number some tokens, each with the column that spells them.
_SPELT = {
    "unit1_toks": "unit1_txt",
    "unit2_toks": "unit2_txt",
    "s1_toks": "unit1_sent",
    "s2_toks": "unit2_sent",
}
_MOST_TOKENS = 1_000_000

Cells = dict[str, str]
_Lines = list[tuple[int, Cells]]


def table(path: Path, context: Context) -> Iterator[tuple[int, Cells]]:
    """Each row's line, and its cells by the names of their columns."""
    header: list[str] = []
    for number, line in context.lines(path):
        if not line.strip() or (header and column_names(line) == header):
            continue
        if not header:
            header = column_names(line)
            if missing := [name for name in _REQUIRED if name not in header]:
                raise file_error(
                    path, f"the header lacks the tab-separated columns {', '.join(missing)}", number
                )
            continue
        cells = None
        with context.flaws.skipping("row(s) of another width, skipped", path, number):
            cells = dict(zip(header, map(_unquoted, split_columns(line, "\t", len(header))), strict=True))
        if cells:
            yield number, cells


def column_names(header: str) -> list[str]:
    names = [_unquoted(name).lower() for name in header.rstrip().split("\t")]
    return ["rel_type" if name == "type" else name for name in names]


def _unquoted(cell: str) -> str:
    """Some corpora were saved by a CSV writer. In the others a quotation mark is a token like any other."""
    cell = cell.strip()
    inner = cell[1:-1]
    is_quoted = cell[:1] == cell[-1:] == '"' and inner and '"' not in inner.replace('""', "")
    return inner.replace('""', '"') if is_quoted and inner == inner.strip() else cell


def documents_with_rows(
    path: Path, context: Context
) -> Iterator[tuple[Document, list[list[int]], list[Row]]]:
    """Each document of the token file, the tokens of its labelled connectives, and its rows."""
    lines: defaultdict[str, _Lines] = defaultdict(list)
    for number, cells in table(path, context):
        lines[cells["doc"]].append((number, cells))
    token_file = find_token_file(path, context.texts)
    if token_file is not None:
        entries = conllu.entries(token_file, context)
    else:
        note = (
            "text(s) with no .conllu or .tok file (name one with --texts), rebuilt with _ for unknown tokens"
        )
        context.notes.add(note, len(lines))
        entries = (
            conllu.Entry(id, _rebuild(id, own, path, context), [], []) for id, own in list(lines.items())
        )
    for id, document, connectives, _ in entries:
        own, rows = lines.pop(id, []), []
        if document is not None:
            forms = words(document)
            for number, cells in own:
                with context.flaws.skipping("row(s) skipped", path, number):
                    rows.append(_row(number, cells, forms, path, context))
            yield document, connectives, rows
    for id, unplaced in lines.items():
        cause = f"document {id!r} is not in {token_file}"
        if len(unplaced) > 1:
            raise file_error(path, cause, unplaced[0][0])
        with context.flaws.skipping("row(s) skipped", path, unplaced[0][0]):
            raise DiscourseError(cause)


def find_token_file(path: Path, texts: Path | None) -> Path | None:
    if texts is not None and texts.is_file():
        return texts
    folders = [texts, texts / "dep"] if texts else [path.parent]
    folders += [folder / "dep" for folder in path.absolute().parents if not texts and gum.is_checkout(folder)]
    candidates = (folder / (path.stem + suffix) for folder in folders for suffix in TOKEN_SUFFIXES)
    found = next((file for file in candidates if file.is_file() and file != path), None)
    if found is None and texts is not None:
        raise file_error(path, f"{texts} has no {path.stem}.conllu or {path.stem}.tok")
    return found


def _spelling(text: str) -> list[str]:
    return text.replace(GAP, " ").split()


def _rebuild(id: str, lines: _Lines, path: Path, context: Context) -> Document | None:
    """A stand-in for a missing token file: the words that the rows show."""
    shown: dict[int, str] = {}
    for _, cells in lines:
        for numbers, spelt in _SPELT.items():
            try:
                indices = parse_ranges(cells.get(numbers, ""), _MOST_TOKENS)
            except DiscourseError:  # It is counted when the row is read.
                continue
            if len(indices) == len(forms := _spelling(cells.get(spelt, ""))):
                shown |= zip(indices, forms, strict=True)
    if not conllu.has_text(id, list(shown.values()), path, context):
        return None
    forms = [shown.get(index, "_") for index in range(max(shown, default=-1) + 1)]
    starts = accumulate((len(form) + 1 for form in forms), initial=0)
    tokens = [(at, at + len(form)) for form, at in zip(forms, starts, strict=False)]
    return Document(id, " ".join(forms), tokens=tokens)


def _row(number: int, cells: Cells, forms: list[str], path: Path, context: Context) -> Row:
    def mend(what: str, cause: str) -> None:
        context.flaws.add(what, path, cause, number)

    units = [_unit(cells, column, forms, mend) for column in ("unit1_toks", "unit2_toks")]
    if not any(units):
        raise DiscourseError("both units are empty")
    arrow = cells["dir"] if cells["dir"] in ("1<2", "1>2") else None
    if arrow is None:
        mend("row(s) without a direction, read in text order", f"dir is 1<2 or 1>2: got {cells['dir']!r:.40}")
    senses, labels = (
        tuple(
            restore_case(tidy(sense), is_pdtb=column == "orig_label" and ".pdtb." in path.name)
            for sense in cells.get(column, "").split(";")
            if sense.strip() not in ("", "_")
        )
        for column in ("orig_label", "label")
    )
    labelled = labelled_sense(senses, labels[0]) if labels else "".join(senses[:1])
    if labelled is None:
        context.notes.add("label(s) that differ from orig_label, read as a system's answers", bool(senses))
        senses, labelled = labels, "".join(senses[:1]) or labels[0]
    kind = cells.get("rel_type", "")
    # LUNA names a unit's sentence once for each of its pieces.
    in_one_sentence = set(cells.get("s1_toks", "").split(",")) == set(cells.get("s2_toks", "").split(","))
    type = None if kind in ("", "_", "unknown") else tidy_type(kind)
    return Row(number, type, senses, labelled, (units[0], units[1]), arrow, in_one_sentence)


def _unit(cells: Cells, column: str, forms: list[str], mend: Callable[[str, str], None]) -> Unit:
    listed = parse_ranges(cells[column], len(forms))
    if not listed:
        mend("row(s) that lack a unit, read without that argument", f"{column} is empty")
        return frozenset()
    if len(set(listed)) < len(listed):
        mend("unit(s) that repeat a token", f"tokens {cells[column]} name a token twice")
    given = _spelling(cells[_SPELT[column]])
    readings = [_spelling(" ".join(forms[i] for i in order)) for order in (listed, sorted(set(listed)))]
    if not any("".join(found).replace('"', "") == "".join(given).replace('"', "") for found in readings):
        cause = f"tokens {cells[column]} are {' '.join(readings[0])!r:.60}, not {' '.join(given)!r:.60}"
        # LUNA repeats all that came before after each gap, and gives a lone token's number for its word.
        whole = _spelling(cells[_SPELT[column]].rpartition(GAP)[2])
        if given != [cells[column]] and not any(starmap(_is_respelt, product(readings, (given, whole)))):
            raise DiscourseError(cause)
        mend("unit(s) spelt otherwise than their tokens, read by their numbers", cause)
    return frozenset(listed)


def _is_respelt(found: list[str], given: list[str]) -> bool:
    """Whether only case, punctuation or some words differ. Numbers that have slipped move every word."""
    found, given = ([letters(word).casefold() for word in side] for side in (found, given))
    if "".join(found) == "".join(given):
        return True
    has_same_edges = len(found) > 2 and bool(given) and (found[0], found[-1]) == (given[0], given[-1])
    return has_same_edges or (len(found) == len(given) and 2 * sum(map(eq, found, given)) > len(found))


def read(path: Path, context: Context) -> Iterator[Document]:
    """The documents of a `.rels` file, with the text of its token file."""
    found = list(documents_with_rows(path, context))
    habits = Habits([row for _, _, rows in found for row in rows])
    for document, connectives, rows in found:
        relations, unused = to_relations(rows, document, connectives, habits)
        untyped = sum(not row.type for row in rows)
        context.notes.add("type(s) not given, taken as Explicit if a connective fits", untyped)
        context.notes.add("labelled connective(s) that fit no relation, left out", unused)
        if connectives:
            bare = sum(record.type == EXPLICIT and not record.connective for record in relations)
            context.notes.add("Explicit relation(s) that no labelled connective fits, read without one", bare)
        yield replace(document, relations=relations)


def write(documents: Iterable[Document], folder: Path, omissions: Omissions) -> None:
    """`NAME.rels`, `NAME.conllu` and `NAME.tok`, named after their folder."""
    with (
        open_output(folder / f"{folder.name}.rels") as rels,
        open_output(folder / f"{folder.name}.conllu") as parsed,
        open_output(folder / f"{folder.name}.tok") as plain,
    ):
        rels.write("\t".join(COLUMNS) + "\n")
        for document in map(segmented, documents):
            labels = connective_labels(document)
            parsed.writelines(conllu.format_document(document, omissions, labels))
            rels.writelines(_rels_lines(document, omissions))
            plain.writelines(_tok_lines(document, labels))


def connective_labels(document: Document) -> list[str]:
    labels = ["Conn=O"] * len(document.tokens or ())
    for record in document.relations:
        if record.type == EXPLICIT:
            for first, last in runs(indices_of(record.connective, document.tokens or [])):
                labels[first : last + 1] = ["Conn=B-conn"] + ["Conn=I-conn"] * (last - first)
    return labels


def _line(columns: Iterable[str]) -> str:
    """Tabs and line breaks become "_" uncounted: the .conllu file has counted the same ones."""
    return "\t".join(Omissions().fit(column) or "_" for column in columns) + "\n"


def _tok_lines(document: Document, labels: list[str]) -> Iterator[str]:
    yield _line([f"# newdoc id = {document.id}"])
    for number, (form, label) in enumerate(zip(words(document), labels, strict=True), 1):
        yield _line([str(number), form, *"_______", label])
    yield "\n"


def _rels_lines(document: Document, omissions: Omissions) -> Iterator[str]:
    tokens, forms = document.tokens or [], words(document)
    sentence_of = [sentence for sentence in sentences(document) for _ in sentence]

    def spelt(indices: Iterable[int]) -> str:
        return f" {GAP} ".join(" ".join(forms[first : last + 1]) for first, last in runs(indices))

    for record in document.relations:
        connective, arg1, arg2 = part_tokens(record, document, Omissions())
        if not (arg1 and arg2):
            omissions.add("relation(s) that lack an argument")
            continue
        units = sorted([arg1, sorted({*arg2, *connective})])
        contexts = [range(sentence_of[unit[0]].start, sentence_of[unit[-1]].stop) for unit in units]
        raw = [
            f" {GAP} ".join(
                " ".join(document.text[start:end].split()) for start, end in offsets_of(unit, tokens)
            )
            for unit in units
        ]
        shared = [document.id, *map(format_ranges, units), *map(spelt, units), *raw]
        shared += [*map(format_ranges, contexts), *map(spelt, contexts)]
        yield _line([*shared, direction(record.sense or "", units[0] is arg1), *_labels(record)])


def _labels(record: Record) -> list[str]:
    """rel_type, orig_label and label, in lower case where a reader can undo that."""
    kind = record.type.lower() if record.type in KNOWN_TYPES.values() else record.type
    senses = [sense.replace(";", "_") for sense in record.senses or [""]]
    original = ";".join(sense.lower() if restore_case(sense.lower()) == sense else sense for sense in senses)
    return [kind, original, at_level(senses[0], 2).lower()]
