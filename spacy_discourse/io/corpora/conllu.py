"""CoNLL-U, with GUM's relations and DISRPT's connective labels in the MISC column.

A relation is `PDTB=Type:Sense:connective:connTokens:arg1Tokens:arg2Tokens`, with tokens counted from 1
through the document.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ...core.document import Document
from ...core.errors import DiscourseError, file_error
from ...core.records import Record
from ...core.relation_types import EXPLICIT, IMPLICIT
from ...core.text import paragraph_breaks
from .checks import word_in_cycle
from .context import Context, Omissions, open_output, split_columns, whole_number
from .relations import distinct, listed, named_connective, part_tokens
from .tokens import Tokens, arcs_within, format_ranges, offsets_of, parse_ranges, segmented, sentences, words

_PARAGRAPH_GAP = "\n\n"
_ESCAPES = {" ": "\\s", "\t": "\\t", "\r": "\\r", "\n": "\\n", "|": "\\p", "\\": "\\\\"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_NEW_DOCUMENT = re.compile(r"newdoc([ _]id)?")


@dataclass(slots=True)
class _Word:
    line: int
    number: int
    columns: list[str]
    misc: dict[str, str]
    starts_paragraph: bool

    @property
    def form(self) -> str:
        return self.columns[1]


@dataclass
class _Block:
    """The lines of one document."""

    id: str | None = None
    meta: dict[str, str] = field(default_factory=dict)
    words: list[_Word] = field(default_factory=list)
    # Each multiword token, under the index of its first word. Its number is that of its last.
    contractions: dict[int, _Word] = field(default_factory=dict)
    names_sentences: bool = False
    # A line that leaves the numbers of the following tokens in doubt.
    error: DiscourseError | None = None


class Entry(NamedTuple):
    """A document, or None for one that was skipped, and the tokens of its labelled connectives."""

    id: str
    document: Document | None
    connectives: list[list[int]]
    lines: list[int]  # Of each token.


def read(path: Path, context: Context) -> Iterator[Document]:
    """Documents. In one that has only connective labels, each is a relation without arguments."""
    for _, document, connectives, _ in entries(path, context):
        if document is not None:
            bare = [Record(EXPLICIT, (), offsets_of(own, document.tokens or [])) for own in connectives]
            yield replace(document, relations=document.relations or bare)


def entries(path: Path, context: Context) -> Iterator[Entry]:
    for number, block in enumerate(_blocks(path, context), 1):
        id, document = block.id or (path.stem if number == 1 else f"{path.stem}-{number}"), None
        with context.flaws.skipping("document(s) whose tokens cannot be counted, skipped", path):
            if block.error:
                raise block.error
            if has_text(id, [word.form for word in block.words], path, context):
                document = _document(id, block, path, context)
        yield Entry(id, document, _connectives(block.words), [word.line for word in block.words])


def has_text(id: str, forms: list[str], path: Path, context: Context) -> bool:
    """Licensed text is published as underscores, but the words of multiword tokens show through."""
    masked = [form for form in forms if not form.strip("_")]
    if 2 * len(masked) <= len(forms) or not any(len(form) > 1 for form in masked):
        return True
    cause = f"the text of {id!r} is masked with underscores: the corpus's README says how to restore it"
    context.flaws.add("document(s) without text, skipped", path, cause)
    return False


def _blocks(path: Path, context: Context) -> Iterator[_Block]:
    block, new_paragraph = _Block(), False
    for number, line in context.lines(path):
        if line.startswith("#"):
            key, _, value = (piece.strip() for piece in line[1:].partition("="))
            if _NEW_DOCUMENT.fullmatch(key):
                # A name that comes again at once starts nothing: DiscoNaija names each document twice.
                if block.words or block.error or block.id not in (None, value):
                    yield block
                    block = _Block(value)
                elif block.id is None:
                    block = _Block(value)
            elif key.startswith("meta::"):
                block.meta[key.removeprefix("meta::")] = value
            new_paragraph |= key in ("newpar", "newpar id", "newpar_id")
            block.names_sentences |= key in ("sent_id", "text")
        elif line.strip() and not block.error:
            columns = _split(line, path, number, context)
            try:
                if _add_word(block, columns, number, new_paragraph):
                    new_paragraph = False
            except DiscourseError as error:
                block.error = file_error(path, str(error), number)
    if block.words or block.id is not None or block.error:
        yield block


def _split(line: str, path: Path, number: int, context: Context) -> list[str]:
    """A token counts in the numbers of all that follow, so its line is mended and never skipped."""
    try:
        columns = split_columns(line, "\t", 10)
    except DiscourseError as error:
        context.flaws.add("token line(s) of another width, read without syntax", path, str(error), number)
        columns = line.rstrip().split("\t") if "\t" in line else line.split()
        if glued := re.fullmatch(r"(\d+)([^\d.-].*)", columns[0]):  # "14si"
            columns[:1] = glued.groups()
        columns = [*[*columns, ""][:2], *"_______", columns[-1]]
    if not columns[1].strip():
        context.flaws.add("empty word(s), read as _", path, "the word is empty", number)
        columns[1] = "_"
    return columns


def _add_word(block: _Block, columns: list[str], line: int, new_paragraph: bool) -> bool:
    """Add a token line to the block, and say whether it was a word."""
    if re.fullmatch(r"\d+\.\d+", columns[0]):  # An empty node.
        return False
    first, dash, last = columns[0].strip().partition("-")
    number, expected = whole_number(first, "the ID"), block.words[-1].number + 1 if block.words else 1
    if number not in (1, expected):
        raise DiscourseError(f"the ID is {number}, but {expected} comes next: a line is missing or repeated")
    misc = dict(item.partition("=")[::2] for item in columns[9].strip().split("|"))
    if dash:
        block.contractions[len(block.words)] = _Word(line, whole_number(last, "the ID"), columns, misc, False)
    else:
        block.words.append(_Word(line, number, columns, misc, new_paragraph and number == 1))
    return not dash


def _document(id: str, block: _Block, path: Path, context: Context) -> Document:
    text, tokens = _text_and_tokens(block, _gaps(block, path, context))
    document = Document(id, text, _relations(block.words, tokens, path, context), dict(block.meta), tokens)
    document.sentence_starts = [index for index, word in enumerate(block.words) if word.number == 1]
    for column in (4, 3):  # XPOS, or else UPOS.
        if document.tags is None and any(word.columns[column] != "_" for word in block.words):
            document.tags = _column(block, column)
    if any(word.columns[6] != "_" for word in block.words):
        document.heads = _heads(block.words, sentences(document), path, context)
        document.deps = _column(block, 7) if document.heads else None
    elif len(document.sentence_starts) == 1 and not block.names_sentences:
        document.sentence_starts = None  # A .tok file numbers its tokens through the document.
    units = [start for word, (start, _) in zip(block.words, tokens, strict=True) if _starts_unit(word)]
    document.unit_starts = units or None
    return document


def _column(block: _Block, column: int) -> list[str]:
    return ["" if word.columns[column] == "_" else word.columns[column] for word in block.words]


def _text_and_tokens(block: _Block, gaps: list[str]) -> tuple[str, list[tuple[int, int]]]:
    text = _unescape(block.words[0].misc.get("SpacesBefore", "")) if block.words else ""
    pieces, tokens, position = [text], [], len(text)
    for word, gap in zip(block.words, gaps, strict=True):
        pieces += [word.form, gap]
        tokens.append((position, position + len(word.form)))
        position += len(word.form) + len(gap)
    return "".join(pieces), tokens


def _gaps(block: _Block, path: Path, context: Context) -> list[str]:
    """What follows each word."""
    spacing = [word.misc for word in block.words]
    for first, contraction in block.contractions.items():
        last = first + contraction.number - block.words[first].number if first < len(spacing) else -1
        if not first <= last < len(spacing) or block.words[last].number != contraction.number:
            cause = "the words of this multiword token do not follow it"
            context.flaws.add("multiword token(s), left out", path, cause, contraction.line)
            continue
        # "do" and "n't" join up as they were written; "de" and "el" do not spell "del", and stay apart.
        joins = "".join(word.form for word in block.words[first : last + 1]) == contraction.form
        spacing[first : last + 1] = [{"SpaceAfter": "No"} if joins else {}] * (last - first) + [
            contraction.misc
        ]
    gaps = []
    for misc, following in zip(spacing, [*block.words[1:], None], strict=False):
        if "SpacesAfter" in misc:
            gaps.append(_unescape(misc["SpacesAfter"]))
        elif following is not None and following.starts_paragraph:
            gaps.append(_PARAGRAPH_GAP)
        else:
            gaps.append("" if following is None or misc.get("SpaceAfter") == "No" else " ")
    return gaps


def _heads(words: list[_Word], sentences: list[range], path: Path, context: Context) -> list[int] | None:
    what, heads = "document(s) whose dependencies are dropped", []
    for sentence in sentences:
        for index in sentence:
            head = words[index].columns[6]
            if not (head.isascii() and head.isdigit() and len(head) < 12 and int(head) <= len(sentence)):
                cause = f"the HEAD is {head!r:.40}, but the sentence has the words 1 to {len(sentence)}"
                context.flaws.add(what, path, cause, words[index].line)
                return None
            heads.append(sentence[int(head) - 1] if int(head) else index)
    if (word := word_in_cycle(heads)) is not None:
        context.flaws.add(what, path, "the heads form a cycle through this word", words[word].line)
        return None
    return heads


def _relations(words: list[_Word], tokens: Tokens, path: Path, context: Context) -> list[Record]:
    records = []
    for word in words:
        for item in word.misc["PDTB"].split(";") if "PDTB" in word.misc else ():
            with context.flaws.skipping("PDTB item(s) skipped", path, word.line):
                kind, sense, connective, *ranges = split_columns(item, ":", 6)
                parts = [offsets_of(parse_ranges(part, len(tokens)), tokens) for part in ranges]
                records.append(listed(kind, [sense], parts, connective))
    return distinct(records)


def _starts_unit(word: _Word) -> bool:
    return "Discourse" in word.misc or "BeginSeg" in word.misc or word.misc.get("Seg", "").lower() == "b-seg"


def _connectives(words: list[_Word]) -> list[list[int]]:
    """From `Conn=B-conn` and `Conn=I-conn`, or `Seg=B-Conn` and `Seg=I-Conn` as they were until 2023."""
    found: list[list[int]] = []
    for index, word in enumerate(words):
        label = word.misc.get("Conn", word.misc.get("Seg", "")).lower()
        if label == "i-conn" and found:
            found[-1].append(index)
        elif label in ("b-conn", "i-conn"):
            found.append([index])
    return found


def _unescape(spaces: str) -> str:
    return re.sub(
        r"\\u(?![dD][89a-fA-F])([0-9a-fA-F]{4})|\\.",
        lambda escape: chr(int(escape[1], 16)) if escape[1] else _UNESCAPES.get(escape[0], escape[0]),
        spaces,
    )


def _escape(spaces: str) -> str:
    return re.sub(r"[\s|\\]", lambda found: _ESCAPES.get(found[0], f"\\u{ord(found[0]):04X}"), spaces)


def write(documents: Iterable[Document], path: Path, omissions: Omissions) -> None:
    with open_output(path) as out:
        for document in documents:
            out.writelines(format_document(segmented(document), omissions))


def format_document(document: Document, omissions: Omissions, labels: Iterable[str] = ()) -> Iterator[str]:
    """The lines of a Document that has tokens and sentences. `labels` adds a MISC item to each word."""
    yield f"# newdoc id = {omissions.fit(document.id)}\n"
    for key, value in document.meta.items():
        if isinstance(value, str) and re.fullmatch(r"[\w.-]+", key) and value == " ".join(value.split()):
            yield f"# meta::{key} = {omissions.fit(value)}\n"
        else:
            omissions.add("meta value(s) that are not a line of text")
    tokens, forms = document.tokens or [], words(document)
    omissions.add("text(s) of nothing but whitespace", bool(document.text and not tokens))
    breaks = set(paragraph_breaks(document.text, "blank-lines"))
    paragraphs = {
        first for first in document.sentence_starts or () if not first or tokens[first][0] in breaks
    }
    misc = _misc(document, paragraphs, omissions)
    for index, label in enumerate(labels):
        misc[index].append(label)
    for number, sentence in enumerate(sentences(document), 1):
        text = " ".join(document.text[tokens[sentence[0]][0] : tokens[sentence[-1]][1]].split())
        yield "# newpar\n" if sentence[0] in paragraphs else ""
        yield f"# sent_id = {'_'.join(document.id.split())}-{number}\n# text = {text}\n"
        for index, (head, dep) in zip(sentence, _arc_columns(document, sentence, omissions), strict=True):
            tag = document.tags[index] if document.tags else ""
            columns = [str(index - sentence[0] + 1), forms[index], "", "", tag, "", head, dep, ""]
            yield (
                "\t".join(omissions.fit(column) or "_" for column in [*columns, "|".join(misc[index])]) + "\n"
            )
        yield "\n"


def _arc_columns(document: Document, sentence: range, omissions: Omissions) -> list[tuple[str, str]]:
    arcs = arcs_within(document, sentence, omissions)
    columns = [(str(0 if head is None else head - sentence.start + 1), dep) for _, head, dep in arcs]
    return columns or [("", "")] * len(sentence)


def _misc(document: Document, paragraphs: set[int], omissions: Omissions) -> defaultdict[int, list[str]]:
    misc: defaultdict[int, list[str]] = defaultdict(list)
    tokens, units = document.tokens or [], set(document.unit_starts or ())
    omissions.add("clause unit(s) that start inside a token", len(units - {start for start, _ in tokens}))
    relations = _relation_items(document, omissions)
    for index, (start, end) in enumerate(tokens):
        is_last = index + 1 == len(tokens)
        gap = document.text[end : None if is_last else tokens[index + 1][0]]
        if start in units:
            misc[index].append("Discourse=Yes")
        if relations[index]:
            misc[index].append(f"PDTB={';'.join(relations[index])}")
        if not gap and not is_last:
            misc[index].append("SpaceAfter=No")
        elif gap != ("" if is_last else _PARAGRAPH_GAP if index + 1 in paragraphs else " "):
            misc[index].append(f"SpacesAfter={_escape(gap)}")
        if index == 0 and start:
            misc[index].append(f"SpacesBefore={_escape(document.text[:start])}")
    return misc


def _relation_items(document: Document, omissions: Omissions) -> defaultdict[int, list[str]]:
    """As in GUM, a relation stands on the first word of its connective, or else of Arg2."""
    items = defaultdict(list)
    for record in document.relations:
        parts = part_tokens(record, document, omissions)
        kind, word = omissions.fit(record.type, ":;|"), named_connective(record, document.text)
        word = omissions.fit(word, ":;|") if record.type == IMPLICIT else re.sub("[:;|]", "_", word.lower())
        for sense in record.senses or ["_"]:
            item = ":".join([kind, omissions.fit(sense, ":;|"), word or "_", *map(format_ranges, parts)])
            items[(parts[0] or parts[2] or [0])[0]].append(item)
    return items
