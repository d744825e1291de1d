"""Relations on a Doc: stored as character offsets, handed out as Spans.

Offsets outlive retokenizing and every kind of serialization; Spans and token indices do not.
"""

from collections.abc import Iterable, Mapping, Sequence

from spacy.tokens import Doc, Span, Token

from .errors import DiscourseError
from .parts import Part, parts_of
from .records import PARTS, Record, as_probabilities, in_text_order
from .relation_types import ATTRIBUTION

PartLike = Part | Span | Iterable[Span] | None


class Relation:
    """A discourse relation. Each part is given as a Span or a list of Spans, and read as a `Part`.

    type: how it is signalled, like "Explicit", "Implicit", "Phrasal" or "Attribution".
    sense, senses: what it means. `sense` becomes the first of `senses`.
    connective: the words that signal it, if any do.
    arg1, arg2: its two sides. Arg2 is the one that the connective belongs to.
    score: the parser's confidence, from 0 to 1.
    implicit_connective: a word that would spell out an Implicit relation.
    probabilities: the probability of each of the likeliest senses.

    Reading `doc._.discourse_relations` makes new objects: assign the list again to store a change.

    >>> import spacy
    >>> doc = spacy.blank("en")("Ice caused it, Ann said.")
    >>> doc._.discourse_relations = [
    ...     Relation("Phrasal", "Contingency.Cause.Result", connective=doc[1:2], arg1=doc[:1], arg2=doc[2:3]),
    ...     Relation("Attribution", "Attribution.Positive", connective=doc[5:6], arg1=doc[4:5], arg2=doc[:3]),
    ... ]
    >>> cause, said = doc._.discourse_relations
    >>> cause.roles["cause"].text, cause.attribution.roles["source"].text, said.attribution
    ('Ice', 'Ann', None)
    """

    def __init__(
        self,
        type: str,
        sense: str | None = None,
        *,
        senses: Sequence[str] = (),
        connective: PartLike = None,
        arg1: PartLike = None,
        arg2: PartLike = None,
        score: float | None = None,
        implicit_connective: str | None = None,
        probabilities: Mapping[str, float] | None = None,
    ) -> None:
        self.type = type
        self.senses = [senses] if isinstance(senses, str) else list(senses)
        if sense is not None:
            self.senses = [sense, *(other for other in self.senses if other != sense)]
        self.connective = _as_part(connective)
        self.arg1 = _as_part(arg1)
        self.arg2 = _as_part(arg2)
        self.score = score
        self.implicit_connective = implicit_connective
        self.probabilities = None if probabilities is None else dict(probabilities)

    @property
    def sense(self) -> str | None:
        """The first of `senses`. Setting it replaces them all."""
        return self.senses[0] if self.senses else None

    @sense.setter
    def sense(self, sense: str | None) -> None:
        self.senses = [] if sense is None else [sense]

    @property
    def roles(self) -> dict[str, Part]:
        """The arguments by what they are, like {"cause": …, "effect": …}. Empty without a direction."""
        from .senses import ROLES, argument_roles

        parts = dict(zip(argument_roles(self.sense or self.type) or (), (self.arg1, self.arg2), strict=False))
        return {role: _as_part(parts[role]) for role in sorted(parts, key=ROLES.index)}

    @property
    def attribution(self) -> "Relation | None":
        """Who says so: the Doc's innermost Attribution whose content holds Arg2 and the signal, or None."""
        from .lookup import attributions

        held = _as_part(self.arg2) or _as_part(self.connective)
        touching = (_get_touching(held[0]) or []) if held else []
        others = [other for other in touching if other.type == ATTRIBUTION and other != self]
        records = list(map(_to_record, others))
        found = attributions([*records, _to_record(self)])[-1]
        return None if found is None else others[records.index(found)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Relation) and _to_record(self) == _to_record(other)

    def __repr__(self) -> str:
        parts = ", ".join(f"{name}={_as_part(getattr(self, name)).text!r}" for name in PARTS)
        return f"Relation({self.type!r}, {self.sense!r}, {parts})"


def get_records(doc: Doc) -> list[Record] | None:
    """The Doc's relations as plain data, or None if it was never parsed."""
    stored = doc._.discourse_data
    return None if stored is None else [Record.from_data(data) for data in stored]


def set_records(doc: Doc, records: Iterable[Record]) -> None:
    doc._.discourse_data = [record.to_data() for record in in_text_order(records)]


def copy_relations(source: Doc | Span | Iterable[Doc | Span], target: Doc) -> Doc:
    """Give a Doc from `Span.as_doc` or `Doc.from_docs` the relations of what it was made from.

    source: the Span, or the Docs in their order. Of a Span, the relations that lie wholly inside it count.
    target: the new Doc. Its text is theirs, with nothing but whitespace between them.
    Returns `target`, with those relations in place of any that it had.

    >>> import spacy
    >>> doc = spacy.blank("en")("Hello. It rained. We left.")
    >>> doc._.discourse_relations = [Relation("Implicit", arg1=doc[2:4], arg2=doc[5:7])]
    >>> short = copy_relations(doc[2:], doc[2:].as_doc())
    >>> twice = copy_relations([short, short], Doc.from_docs([short, short], exclude=["user_data"]))
    >>> [relation.arg2.start_char for relation in twice._.discourse_relations]
    [11, 31]
    """
    from .lookup import records_inside

    if not isinstance(target, Doc):
        raise DiscourseError(
            f"relations are copied to a Doc, like span.as_doc(): got {type(target).__name__}"
        )
    text, at = target.text, 0
    copied: list[Record] = []
    for number, item in enumerate([source] if isinstance(source, Doc | Span) else source):
        if not isinstance(item, Doc | Span):
            raise DiscourseError(f"relations are copied from Docs or Spans: got {type(item).__name__}")
        records = records_inside(item) if isinstance(item, Span) else get_records(item)
        if records is None:
            raise DiscourseError(f"source {number} was never parsed, so it has no relations to copy")
        words = item.text
        while not text.startswith(words, at):
            if not text[at : at + 1].isspace():
                raise DiscourseError(
                    f"the target does not have the text of source {number} at character {at}"
                )
            at += 1
        shift = at - item.start_char if isinstance(item, Span) else at
        copied += [shifted(record, shift) for record in records]
        at += len(words)
    if text[at:].strip():
        raise DiscourseError(f"the target goes on after its sources, at character {at}: give all of them")
    set_records(target, copied)
    return target


def shifted(record: Record, shift: int) -> Record:
    return record.mapped(lambda offsets: tuple((start + shift, end + shift) for start, end in offsets))


def set_spans(doc: Doc, key: str) -> None:
    """Copy the parts to `doc.spans[key]`. A Span's `id_` numbers its relation; `kb_id_` is the sense."""
    doc.spans[key] = [
        Span(doc, span.start, span.end, name, kb_id=record.sense or "", span_id=str(number))
        for number, record in enumerate(get_records(doc) or ())
        for name, part in zip(PARTS, parts_of(record, doc), strict=True)
        for span in part.spans
    ]


def register_extensions() -> None:
    """Declare the extensions. All stored ones hold plain lists of character offsets.

    discourse_data        the records behind `discourse_relations`
    discourse_candidates  the matcher's candidates: a list of [start, end] pairs for each
    discourse_trees       constituents as [start, end, label] in preorder, without ROOT and tags
    discourse_units       where a corpus's clause units start; read in training only
    """
    for name in ("discourse_data", "discourse_candidates", "discourse_trees", "discourse_units"):
        if not Doc.has_extension(name):
            Doc.set_extension(name, default=None)
    if not Doc.has_extension("discourse_relations"):
        Doc.set_extension("discourse_relations", getter=_get_relations, setter=_set_relations)
    for container in (Span, Token):
        if not container.has_extension("discourse_relations"):
            container.set_extension("discourse_relations", getter=_get_touching)


def _as_part(given: PartLike) -> Part:
    if isinstance(given, Part):
        return given
    spans = [] if given is None else [given] if isinstance(given, Span) else list(given)
    if not all(isinstance(span, Span) for span in spans):
        raise DiscourseError(
            f"a part of a Relation is a Span or a list of Spans, like doc[0:3]: got {given!r}"
        )
    return Part(sorted((span for span in spans if len(span)), key=lambda span: span.start))


def _to_record(relation: Relation) -> Record:
    connective, arg1, arg2 = (_as_part(getattr(relation, name)).offsets for name in PARTS)
    score = None if relation.score is None else float(relation.score)
    implicit, probs = relation.implicit_connective, as_probabilities(relation.probabilities)
    return Record(relation.type, tuple(relation.senses), connective, arg1, arg2, score, implicit, probs)


def _to_relation(record: Record, doc: Doc) -> Relation:
    connective, arg1, arg2 = parts_of(record, doc)
    return Relation(
        record.type,
        senses=record.senses,
        connective=connective,
        arg1=arg1,
        arg2=arg2,
        score=record.score,
        implicit_connective=record.implicit_connective,
        probabilities=None if record.probabilities is None else dict(record.probabilities),
    )


def _get_relations(doc: Doc) -> list[Relation] | None:
    records = get_records(doc)
    return None if records is None else [_to_relation(record, doc) for record in records]


def _get_touching(place: Span | Token) -> list[Relation] | None:
    from .lookup import records_touching

    span = place if isinstance(place, Span) else place.doc[place.i : place.i + 1]
    if (records := records_touching(span.doc, span.start_char, span.end_char)) is None:
        return None
    return [_to_relation(record, span.doc) for record in records]


def _set_relations(doc: Doc, relations: Iterable[Relation] | None) -> None:
    if relations is None:
        doc._.discourse_data = None
        return
    relations = list(relations)
    if not all(isinstance(relation, Relation) for relation in relations):
        raise DiscourseError("doc._.discourse_relations takes a list of spacy_discourse.Relation")
    sources = {
        id(span.doc): span.doc
        for relation in relations
        for name in PARTS
        for span in _as_part(getattr(relation, name)).spans
    }
    if any(source is not doc and source.text != doc.text for source in sources.values()):
        raise DiscourseError("a Relation has Spans of a Doc with another text")
    set_records(doc, map(_to_record, relations))


register_extensions()
