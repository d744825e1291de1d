"""The DISRPT shared tasks: relations in a `.rels` table, and tokens in a `.conllu` or `.tok` file."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ...core.document import Document
from ...core.records import Record
from ...core.senses import at_level, restore_case
from . import conllu
from .context import Context
from .disrpt_roles import Habits, direction, to_relations
from .disrpt_rows import COLUMNS, GAP, documents_with_rows
from .lines import open_output
from .losses import Losses
from .relations import KNOWN_TYPES, part_tokens
from .segments import segmented, sentences, words
from .tokens import format_ranges, indices_of, offsets_of, runs


def read(path: Path, context: Context) -> Iterator[Document]:
    found = list(documents_with_rows(path, context))
    habits = Habits([row for _, _, rows in found for row in rows])
    for document, connectives, rows in found:
        relations, unused = to_relations(rows, document, connectives, habits)
        untyped = sum(not row.type for row in rows)
        context.notes.add("type(s) not given, taken as Explicit if a connective fits", untyped)
        context.notes.add("labelled connective(s) that fit no relation, left out", unused)
        if connectives:
            bare = sum(record.type == "Explicit" and not record.connective for record in relations)
            context.notes.add("Explicit relation(s) that no labelled connective fits, read without one", bare)
        yield replace(document, relations=relations)


def write(documents: Iterable[Document], folder: Path, losses: Losses) -> None:
    """`NAME.rels`, `NAME.conllu` and `NAME.tok`, named after their folder."""
    with (
        open_output(folder / f"{folder.name}.rels") as rels,
        open_output(folder / f"{folder.name}.conllu") as parsed,
        open_output(folder / f"{folder.name}.tok") as plain,
    ):
        rels.write("\t".join(COLUMNS) + "\n")
        for document in map(segmented, documents):
            labels = connective_labels(document)
            parsed.writelines(conllu.format_document(document, losses, labels))
            rels.writelines(_rels_lines(document, losses))
            plain.writelines(_tok_lines(document, labels))


def connective_labels(document: Document) -> list[str]:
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
        return f" {GAP} ".join(" ".join(forms[first : last + 1]) for first, last in runs(indices))

    for record in document.relations:
        connective, arg1, arg2 = part_tokens(record, document, Losses())
        if not (arg1 and arg2):
            losses.add("relation(s) that lack an argument")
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
