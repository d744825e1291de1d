"""The rows of a DISRPT `.rels` table, checked against the tokens that they number."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import accumulate, product, starmap
from operator import eq
from pathlib import Path

from ...core.document import Document
from ...core.errors import DiscourseError, file_error
from ...core.senses import restore_case, tidy
from . import conllu, gum
from .context import Context
from .disrpt_labels import labelled_sense
from .disrpt_roles import Row, Unit
from .lines import split_columns
from .raw import letters
from .relations import tidy_type
from .segments import words
from .tokens import parse_ranges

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
