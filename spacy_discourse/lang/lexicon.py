"""Connectives with their grammar and the senses that they can have: a language's, and a user's own.

A lexicon file has a `[family]` or `[family AltLex]` header, and under it lines like
`Reason Succession: since?, ever since`: senses by their last level with the usual one first, then
phrases. `?` marks a phrase that is often no connective, and ` … ` parts the halves of a pair.

coordinator   between two clauses: "but"            adverbial     set off, or inside its clause: "however"
subordinator  before a finite clause: "because"     opener        opens Arg2 and points back: "that is why"
infinitive    before "to": "in order"               causative     the same before a noun: "this led to"
preposition   before an -ing clause: "despite"      pair          in two halves: "if … then"
participial   between a comma and -ing: "thereby"

`signals.txt` has the signals of Phrasal and Attribution. There `{a|b}` stands for either, and `verb*`
for a regular verb's forms.

prepositional  before a noun: "despite"              causal     a verb: "led to", "stems from"
predicative    also after "be": "due to"             enabling   a verb that often means more: "make"
nominal        a noun: "the cause of … was"          source     before a source: "according to"
speech, belief, finding   verbs that attribute: "said", "thinks", "showed"
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from ..core.errors import DiscourseError
from ..core.records import GAP
from ..core.relation_types import EXPLICIT
from ..core.text import STRAIGHT_QUOTES

_DIRECTED = {
    "Contingency.Condition": "cond",
    "Contingency.Negative-condition": "negcond",
    "Contingency.Purpose": "goal",
    "Comparison.Concession": "denier",
    "Expansion.Exception": "excpt",
    "Expansion.Instantiation": "instance",
    "Expansion.Level-of-detail": "detail",
    "Expansion.Manner": "manner",
    "Expansion.Substitution": "subst",
}
# PDTB-3's senses and those of attribution, by their last level.
SENSES = {
    sense.rpartition(".")[2]: sense
    for sense in (
        "Temporal.Synchronous",
        "Temporal.Asynchronous.Precedence",
        "Temporal.Asynchronous.Succession",
        "Contingency.Cause.Reason",
        "Contingency.Cause.Result",
        "Contingency.Cause.NegResult",
        "Comparison.Contrast",
        "Comparison.Similarity",
        "Expansion.Conjunction",
        "Expansion.Disjunction",
        "Expansion.Equivalence",
        "Attribution.Positive",
        "Attribution.Negative",
        *(f"{kind}.Arg{number}-as-{role}" for kind, role in _DIRECTED.items() for number in (1, 2)),
    )
}

# The families whose Arg1 always comes before them.
LOOKING_BACK = ("adverbial", "opener", "causative")
# Those that take auxiliaries.
PREDICATE_FAMILIES = ("causal", "enabling", "predicative", "speech", "belief", "finding")


class Entry(NamedTuple):
    """A phrase's families and senses have the usual one first. A user's phrase has no family."""

    families: tuple[str, ...]
    type: str
    senses: tuple[str, ...]
    is_ambiguous: bool = False


def normal_phrase(phrase: str) -> str:
    """The key of a lexicon: lower case, single spaces, straight quotes and composed accents."""
    return " ".join(normalize("NFC", phrase).translate(STRAIGHT_QUOTES).lower().split())


@cache
def load(language: str) -> dict[str, Entry]:
    """The package's lexicon for a language; empty if it has none."""
    path = Path(__file__).parent / language / "connectives.txt"
    return parse(path.read_text("utf-8")) if path.is_file() else {}


@cache
def load_with_signals(language: str) -> dict[str, Entry]:
    """The connectives, and the signals of Phrasal and Attribution. A phrase in both has all its senses."""
    path, entries = Path(__file__).parent / language / "signals.txt", dict(load(language))
    for phrase, signal in parse(path.read_text("utf-8") if path.is_file() else "").items():
        known = entries.get(phrase, signal)
        # One that is also a subordinator, like "given that", stays what it was.
        base = signal if known.families[0] == "preposition" else known
        entries[phrase] = base._replace(
            senses=tuple(dict.fromkeys(base.senses + known.senses + signal.senses))
        )
    return entries


def parse(text: str) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    family = type = ""
    for line in filter(None, (line.partition("#")[0].strip() for line in text.splitlines())):
        if line.startswith("["):
            family, type, *_ = [*line.strip("[]").split(), EXPLICIT]
            continue
        names, phrases = line.split(":", 1)
        for marked in chain.from_iterable(map(_expanded, phrases.split(", "))):
            phrase = normal_phrase(marked).removesuffix("?")
            known = entries.get(phrase, Entry((), type, ()))
            entries[phrase] = Entry(
                tuple(dict.fromkeys([*known.families, family])),
                known.type,
                tuple(dict.fromkeys([*known.senses, *(SENSES[name] for name in names.split())])),
                known.is_ambiguous or marked.endswith("?"),
            )
    return entries


def _expanded(phrase: str) -> list[str]:
    if not (found := re.search(r"\{([^{}]*)\}|(\w+)\*", phrase)):
        return [phrase]
    choices = _verb_forms(found[2]) if found[2] else found[1].split("|")
    return [whole for choice in choices for whole in _expanded(phrase.replace(found[0], choice, 1))]


def _verb_forms(verb: str) -> list[str]:
    stem = re.sub(r"(?<=[^aeiou])y$", "i", verb.removesuffix("e"))
    ending = "es" if re.search(r"([^aeiou]y|s|sh|ch|x)$", verb) else "s"
    participle = re.sub(r"(?<=[^e])e$", "", verb) + "ing"
    return [verb, f"{verb}s" if verb.endswith("e") else stem + ending, f"{stem}ed", participle]


def user_entries(connectives: object) -> dict[str, Entry]:
    """The checked `connectives` of a component's config."""
    example = '{"on the strength of the fact that": "Contingency.Cause.Reason"}'
    if connectives is None:
        return {}
    if not isinstance(connectives, Mapping):
        raise DiscourseError(f"connectives gives each phrase a sense, like {example}: got {connectives!r}")
    entries = {}
    for phrase, sense in connectives.items():
        if not (isinstance(phrase, str) and isinstance(sense, str) and sense.strip()):
            raise DiscourseError(f"connectives gives each phrase a sense, like {example}: got {phrase!r}")
        halves = [normal_phrase(half) for half in re.split(r"…|\.\.\.", phrase)]
        if len(halves) > 2 or not all(any(map(str.isalnum, half)) for half in halves):
            raise DiscourseError(f'a connective is words, or two halves like "if … then": got {phrase!r}')
        entries[GAP.join(halves)] = Entry((), EXPLICIT, (_full_sense(sense.strip()),))
    return entries


def _full_sense(sense: str) -> str:
    """A PDTB-3 sense may be given by its last level. Any other label is the user's own, and stays."""
    known = {name.lower(): full for last, full in SENSES.items() for name in (last, full)}
    return known.get(sense.lower(), sense)


class PhraseFinder:
    """Finds phrases of one piece in a text, in any case and spacing. The longest at a place wins."""

    _TOKEN = re.compile(r"\w+(?:-\w+)*|[^\w\s]")

    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = {tuple(self._TOKEN.findall(phrase)): phrase for phrase in phrases}
        self._prefixes = {tokens[:end] for tokens in self._phrases for end in range(1, len(tokens) + 1)}

    def find(self, text: str) -> Iterator[tuple[int, int, str]]:
        """The start, end and phrase of each, without overlaps."""
        matches = list(self._TOKEN.finditer(text.translate(STRAIGHT_QUOTES)))
        tokens, first = tuple(match[0].lower() for match in matches), 0
        while first < len(tokens):
            end, longest = first + 1, 0
            while end <= len(tokens) and tokens[first:end] in self._prefixes:
                longest = end if tokens[first:end] in self._phrases else longest
                end += 1
            if longest:
                yield matches[first].start(), matches[longest - 1].end(), self._phrases[tokens[first:longest]]
            first = longest or first + 1
