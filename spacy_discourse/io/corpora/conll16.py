"""The CoNLL-2015/16 shared tasks: folders of `relations.json`, `parses.json` and `raw/`; system output."""

import json
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Annotated, Any, NamedTuple
from urllib.parse import unquote

from pydantic import Field, StrictInt

from ...core.document import Document
from ...core.errors import DiscourseError, file_error
from ...core.records import PARTS, Offsets, Record, in_text_order
from ...core.relation_types import EXPLICIT, IMPLICIT
from .checks import Index, Shape, Span, check, check_relation, validated
from .context import Context, Omissions, json_lines, json_object, located, open_output
from .raw import Claim, count_misfits, file_name, letters, misfits, read_raw, write_raw
from .relations import listed, named_connective, part_tokens, tidy_offsets, tidy_type
from .tokens import Tokens, arcs_within, covered, indices_of, offsets_of, segmented, sentences, words
from .trees import ESCAPES, Bracketing, format_tree, parse_trees

PART_NAMES = ("Connective", "Arg1", "Arg2")
FIELDS = ("DocID", "Type", "Sense", *PART_NAMES)


class _Part(Shape):
    # A system gives a token as its number, and gold data as [start, end, number, sentence, position].
    TokenList: list[StrictInt | Annotated[list[Index], Field(min_length=3)]] | None = None
    CharacterSpanList: list[Span] = Field(default_factory=list)
    RawText: str = ""


class _Relation(Shape):
    DocID: str | StrictInt
    Type: str = ""
    Sense: list[str] = Field(default_factory=list)
    Connective: _Part = Field(default_factory=_Part)
    Arg1: _Part
    Arg2: _Part


class PartEntry(NamedTuple):
    tokens: list[int]
    # The characters of each token, where the file gives them, as gold files do.
    places: dict[int, tuple[int, int]]
    spans: Offsets
    words: str


class RelationLine(NamedTuple):
    number: int
    document: str
    type: str
    senses: list[str]
    parts: list[PartEntry]


def relation_lines(path: Path, encoding: str | None, complete: bool = False) -> Iterator[RelationLine]:
    """With `complete`, a line must have all that the scorer reads."""
    for number, data in json_lines(path, encoding):
        with located(path, number):
            if complete and (missing := [name for name in FIELDS if name not in data]):
                raise DiscourseError(f"this CoNLL-2016 relation lacks {', '.join(missing)}")
            line = validated(_Relation, data)
            parts = [_entry(getattr(line, name), name, complete) for name in PART_NAMES]
        yield RelationLine(number, str(line.DocID), tidy_type(line.Type), line.Sense, parts)


def _entry(part: _Part, name: str, complete: bool) -> PartEntry:
    if complete and part.TokenList is None:
        raise DiscourseError(f'{name} should hold a TokenList, like {{"TokenList": [4, 5]}}')
    entries = part.TokenList or []
    tokens = [entry[2] if isinstance(entry, list) else entry for entry in entries]
    places = {entry[2]: (entry[0], entry[1]) for entry in entries if isinstance(entry, list)}
    return PartEntry(tokens, places, tidy_offsets(part.CharacterSpanList), part.RawText)


_FAILED_PARSE = "(())"
_AS_WRITTEN = {escape: bracket for bracket, escape in ESCAPES.items()} | {"``": '"', "''": '"'}
# The apostrophes mark a copy of a word, in collapsed dependencies.
_WORD_NUMBER = re.compile(r"-([0-9]{1,9})'*\Z")
_LONGEST_GAP = 1_000_000


class _Word(Shape):
    CharacterOffsetBegin: StrictInt
    CharacterOffsetEnd: StrictInt
    PartOfSpeech: str = ""


class _Sentence(Shape):
    words: list[tuple[str, _Word]]
    dependencies: list[tuple[str, str, str]] = Field(default_factory=list)
    parsetree: str = ""


class _Parse(Shape):
    sentences: list[Any]  # Checked one by one, so that an error names its sentence.


def from_parse(id: str, data: Any, omissions: Omissions) -> tuple[Document, list[str]]:
    """A Document that still lacks its text, and its words as the parser gives them."""
    document = Document(id, "")
    tokens: list[tuple[int, int]] = []
    forms: list[str] = []
    tags, starts, heads, deps, parsed = [], [], [], [], False
    trees = []
    for number, entry in enumerate(validated(_Parse, data).sentences, 1):
        try:
            sentence = validated(_Sentence, entry)
            own = [_word(form, word, tokens) for form, word in sentence.words]
            arcs = _arcs(sentence.dependencies, len(own), omissions)
            trees.append(parse_trees(sentence.parsetree))
        except DiscourseError as error:
            raise DiscourseError(f"sentence {number}: {error}") from error
        starts.append(len(forms))
        parsed |= bool(arcs)
        for head, dep in _tree_of(arcs, [form for form, _ in own]):
            heads.append(starts[-1] + head)
            deps.append(dep)
        forms += [form for form, _ in own]
        tags += [tag for _, tag in own]
    document.tokens, document.sentence_starts = tokens, starts
    document.constituents = _constituents(document, trees, omissions) or None
    document.sentence_starts = sorted(set(starts) - {len(tokens)})
    document.tags = tags if any(tags) else None
    if parsed:
        document.heads, document.deps = heads, deps
    return document, forms


def text_from_words(forms: list[str], tokens: list[tuple[int, int]]) -> str:
    """A stand-in for a missing raw text: each word at its offsets."""
    pieces, position = [], 0
    for form, (start, end) in zip(forms, tokens, strict=True):
        if end - position > _LONGEST_GAP:
            raise DiscourseError(f"the word {form!r:.40} ends at character {end}, far past the one before")
        pieces += [" " * (start - position), form[: end - start].ljust(end - start, "_")]
        position = end
    return "".join(pieces)


def _word(form: str, word: _Word, tokens: list[tuple[int, int]]) -> tuple[str, str]:
    """A word's form and tag. Its offsets are added to `tokens`."""
    start, end = word.CharacterOffsetBegin, word.CharacterOffsetEnd
    if tokens and start < tokens[-1][1]:  # Tokenizers give the last stop of "U.S." to two words.
        if tokens[-1][0] < start:
            tokens[-1] = (tokens[-1][0], start)
        start = tokens[-1][1]
    if not 0 <= start < end:
        raise DiscourseError(f"the offsets of the word {form!r:.40} are empty or out of order")
    tokens.append((start, end))
    return _AS_WRITTEN.get(form, form), word.PartOfSpeech


def _arcs(
    dependencies: list[tuple[str, str, str]], length: int, omissions: Omissions
) -> list[tuple[int, int, str]]:
    """(word, head, label), with a root as its own head."""
    arcs = []
    for arc in dependencies:
        head, word = map(_WORD_NUMBER.search, arc[1:])
        if not (head and word):
            raise DiscourseError(f'a dependency is like ["det", "move-2", "The-1"]: got {list(arc)!r:.60}')
        if 1 <= int(word[1]) <= length and int(head[1]) <= length:
            arcs.append((int(word[1]) - 1, (int(head[1]) or int(word[1])) - 1, arc[0]))
        else:
            omissions.add("dependencies that name a word outside their sentence")
    return arcs


def _tree_of(arcs: list[tuple[int, int, str]], forms: list[str]) -> list[tuple[int, str]]:
    """One head a word. The task's dependencies leave punctuation out, and may give a word several."""
    chosen: dict[int, tuple[int, str]] = {}

    def top(word: int) -> int:
        while word in chosen and chosen[word][0] != word:
            word = chosen[word][0]
        return word

    for word, head, label in arcs:
        if word not in chosen and (head == word or top(head) != word):
            chosen[word] = (head, label)
    root = top(next((word for word, (head, _) in chosen.items() if head == word), min(chosen, default=0)))
    chosen.setdefault(root, (root, "root"))
    return [chosen.get(word, (root, "dep" if letters(form) else "punct")) for word, form in enumerate(forms)]


def _constituents(
    document: Document, found: list[list[Bracketing]], omissions: Omissions
) -> list[tuple[int, int, str]]:
    constituents = []
    for trees, sentence in zip(found, sentences(document), strict=True):
        if len(trees) == 1 and len(trees[0].words) == len(sentence):
            constituents += trees[0].constituents((document.tokens or [])[sentence.start : sentence.stop])
        elif any(tree.words for tree in trees):
            omissions.add("tree(s) whose words are not their sentence's")
    return constituents


def to_parse(document: Document, linkers: dict[int, list[str]], omissions: Omissions) -> dict[str, Any]:
    """The entry of a Document that has tokens and sentences."""
    tokens, forms = document.tokens or [], words(document)
    tags = document.tags or [""] * len(tokens)
    phrases = _phrases(document, omissions)
    entries = []
    for sentence in sentences(document):
        own = slice(sentence.start, sentence.stop)
        tree = format_tree(forms[own], tags[own], phrases[sentence]) if phrases[sentence] else _FAILED_PARSE
        attributes = [
            {
                "CharacterOffsetBegin": tokens[index][0],
                "CharacterOffsetEnd": tokens[index][1],
                "Linkers": linkers.get(index, []),
                "PartOfSpeech": tags[index],
            }
            for index in sentence
        ]
        entries.append(
            {
                "dependencies": _dependencies(document, forms, sentence, omissions),
                "parsetree": tree + "\n",
                "words": list(zip(forms[own], attributes, strict=True)),
            }
        )
    return {"sentences": entries}


def _phrases(document: Document, omissions: Omissions) -> defaultdict[range, list[tuple[int, int, str]]]:
    phrases = defaultdict(list)
    sentence_of = [sentence for sentence in sentences(document) for _ in sentence]
    for start, end, label in document.constituents or ():
        own = covered(start, end, document.tokens or [])
        if own and own[-1] in (sentence := sentence_of[own[0]]):
            phrases[sentence].append((own.start - sentence.start, own.stop - sentence.start, label))
        else:
            omissions.add("constituent(s) that are not within one sentence")
    return phrases


def _dependencies(
    document: Document, forms: list[str], sentence: range, omissions: Omissions
) -> list[list[str]]:
    def name(index: int | None) -> str:
        return "ROOT-0" if index is None else f"{forms[index]}-{index - sentence.start + 1}"

    return [[dep, name(head), name(index)] for index, head, dep in arcs_within(document, sentence, omissions)]


PARSES_NAMES = ("parses.json", "pdtb-parses.json")
_RELATIONS_NAMES = ("relations.json", "pdtb-data.json", "output.json", "relations-no-senses.json")

_Lines = list[RelationLine]


def is_folder(folder: Path) -> bool:
    """Whether the folder has the task's files. System outputs may lie anywhere, so they do not count."""
    return _find(folder, (*PARSES_NAMES, *_RELATIONS_NAMES[:2])) is not None


def companions(path: Path, texts: Path | None) -> list[Path]:
    """What is read with a file of relations."""
    folder = path.parent if texts is None else texts if texts.is_dir() else texts.parent
    return [folder / name for name in (*PARSES_NAMES, *_RELATIONS_NAMES[:2], "raw")]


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
    raws, unread, rebuilt = _raw_files(folder), Omissions(), 0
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
    kind = line.type or (EXPLICIT if parts[0] else IMPLICIT)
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


def write(documents: Iterable[Document], folder: Path, omissions: Omissions) -> None:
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
            entry = json.dumps(to_parse(document, linkers, omissions))
            parses.write(f"{', ' if number else ''}{json.dumps(document.id)}: {entry}")
        parses.write("}\n")


def write_output(documents: Iterable[Document], path: Path, omissions: Omissions) -> None:
    """The one file that a system hands to the task's scorer."""
    with open_output(path) as out:
        for document in map(segmented, documents):
            for record in document.relations:
                parts = [{"TokenList": indices} for indices in part_tokens(record, document, omissions)]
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
