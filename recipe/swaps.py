"""More examples from those at hand: with a connective swapped for one of its kin, moved, or given a list."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from spacy_discourse import Document, Record
from spacy_discourse.core.records import part_text
from spacy_discourse.core.relation_types import ALTLEX, EXPLICIT
from spacy_discourse.lang import lexicon

from .examples import moved

LEXICON = lexicon.load("en")
_LONGEST_HOST = 400
_SCORE_THRESHOLD = 0.5
# The probability of a phrase's usual sense, where it has several.
_USUAL = 0.6
# These need a clause of a special form, so they have written examples only.
_UNLIKE_THEIR_KIN = re.compile(
    r"no matter|regardless of|irrespective of|except|whether.*|whatever|wherever|depending on|albeit|nor|&"
    r"|.*like|such as|where|but (also|rather|instead)|though|else|as well|to boot|in|with|on|from|for|as"
)
_NO_SUBJECT = re.compile(r"(not )?(\w+(ing|ed|ly)|to)\b")
# These may also end their sentence, which real text shows too seldom to learn from.
_CLOSING = {
    **dict.fromkeys(
        ["for example", "for instance", "however", "though", "after all", "in other words"], ", "
    ),
    **dict.fromkeys(["instead", "anyway", "anyhow", "as well", "nevertheless", "nonetheless"], " "),
    **dict.fromkeys(["regardless", "all the same", "afterwards", "as a result", "in the meantime"], " "),
}
_BEFORE_LIST = ("if", "unless", "provided that", "because", "when", "only if", "as long as", "where", "until")
# What follows the connective, what precedes each item, and the items' markers.
_LIST_STYLES = [
    *(
        (lead, " ", markers)
        for lead in (":", ":", "")
        for markers in ("(a) (b) (c) (d)", "(i) (ii) (iii) (iv)")
    ),
    *((":", "\n\n", markers) for markers in ("(a) (b) (c) (d)", "1. 2. 3. 4.", "- - - -", "• • • •")),
    (":", " ", "(1) (2) (3) (4)"),
]
_MOST_ITEMS = 4
_RELATIVE = re.compile(r"\b(which|whereupon|meaning|resulting)\b")


def swapped(documents: Sequence[Document], each: int = 6, seed: int = 0) -> list[Document]:
    """`each` examples for every phrase of the lexicon, made from the sentences of the documents."""
    random, hosts = Random(seed), defaultdict(list)
    for document in documents:
        for host in _hosts(document):
            hosts[_slot(host), host.relations[0].sense].append(host)
    examples = []
    for phrase, entry in LEXICON.items():
        pools = {sense: [h for slot in _slots(phrase) for h in hosts[slot, sense]] for sense in entry.senses}
        senses = [sense for sense, pool in pools.items() if pool]
        for number in range(each if senses else 0):
            sense = senses[0] if random.random() < _USUAL else random.choice(senses)
            examples.append(_swap(random.choice(pools[sense]), phrase, f"swap_{phrase}_{number}", random))
    return examples


def closing(documents: Sequence[Document], each: int, seed: int = 0) -> list[Document]:
    """`each` examples for every adverbial that can end a sentence, from those that an adverbial opens."""
    random, examples = Random(seed), []
    hosts = [host for document in documents for host in _hosts(document) if _opens_whole_sentence(host)]
    for phrase, gap in _CLOSING.items():
        pool = [host for host in hosts if host.relations[0].sense in LEXICON[phrase].senses]
        for number, host in enumerate(random.sample(pool, min(each, len(pool)))):
            [record] = host.relations
            [(start, _)], [(first, last)] = record.connective, record.arg2
            clause = host.text[first].upper() + host.text[first + 1 : last]
            text = f"{host.text[:start]}{clause}{gap}{phrase}."
            place = (len(text) - len(phrase) - 1, len(text) - 1)
            record = replace(record, type=EXPLICIT, connective=(place,), arg2=((start, start + len(clause)),))
            meta = {"undecided": [[0, place[0]]]}
            examples.append(Document(f"closing_{phrase}_{number}", text, [record], meta))
    return examples


def listed(documents: Sequence[Document], count: int, seed: int = 0) -> list[Document]:
    """Examples whose Arg2 is a list, made of the Arg2s of several that a subordinator ends."""
    random, hosts = Random(seed), defaultdict(list)
    for host in (host for document in documents for host in _hosts(document)):
        [record] = host.relations
        phrase = part_text(host.text, record.connective)
        if phrase in _BEFORE_LIST and record.arg1[-1][1] < record.connective[0][0] and len(record.arg2) == 1:
            hosts[phrase].append(host)
    examples = []
    pools = [pool for pool in hosts.values() if len(pool) >= _MOST_ITEMS]
    for number in range(count if pools else 0):
        items = random.sample(random.choice(pools), random.randint(2, _MOST_ITEMS))
        [record], (lead, gap, markers) = items[0].relations, random.choice(_LIST_STYLES)
        start, end = record.connective[0]
        texts = [
            f"{m} {part_text(h.text, h.relations[0].arg2)}"
            for m, h in zip(markers.split(), items, strict=False)
        ]
        stop = random.choice(";;,")
        whole = f"{(stop + gap).join(texts[:-1])}{stop} {random.choice(['and', 'or'])}{gap}{texts[-1]}"
        text = f"{items[0].text[:end]}{lead}{gap}{whole}."
        record = replace(record, arg2=((len(text) - len(whole) - 1, len(text) - 1),))
        examples.append(
            Document(f"list_{number}", text, [record], {"undecided": [[0, start], [end, len(text)]]})
        )
    return examples


def _opens_whole_sentence(host: Document) -> bool:
    [record] = host.relations
    [(start, end)], (first, last) = record.connective, record.arg2[0]
    is_whole = host.text[end:first] == ", " and host.text[last:] == "."
    return (
        is_whole and host.text[start].isupper() and record.arg1[-1][1] < start and _slot(host) == "adverbial"
    )


def _hosts(document: Document) -> Iterator[Document]:
    """The sentences of each relation whose connective can be swapped."""
    text, tokens = document.text, document.tokens
    starts = [tokens[index][0] for index in document.sentence_starts or ()] if tokens else []
    edges = [0, *starts, len(text)]
    for record in document.relations:
        entry = LEXICON.get(lexicon.normal_phrase(part_text(text, record.connective)))
        is_sure = record.score is None or record.score >= _SCORE_THRESHOLD
        if (
            entry
            and record.type in (EXPLICIT, ALTLEX)
            and is_sure
            and len(record.connective) == 1
            and record.arg1
            and record.arg2
            and record.senses
        ):
            pieces = sorted(record.arg1 + record.arg2 + record.connective)
            start, end = (
                edges[bisect_right(edges, pieces[0][0]) - 1],
                edges[bisect_left(edges, pieces[-1][1])],
            )
            if end - start <= _LONGEST_HOST:
                host = Record(record.type, record.senses[:1], record.connective, record.arg1, record.arg2)
                yield Document(document.id, text[start:end].rstrip(), [moved(host, 0, -start)])


def _slot(host: Document) -> str | None:
    """The family that the connective has here, with its place where that matters."""
    [(start, end)] = host.relations[0].connective
    before, phrase, after = host.text[:start].rstrip(), host.text[start:end], host.text[end:].lstrip()
    phrase, is_first = lexicon.normal_phrase(phrase), before[-1:] in ("", ".", "?", "!")
    families = LEXICON[phrase].families
    if len(families) > 1 or _UNLIKE_THEIR_KIN.fullmatch(phrase) or (phrase == "and" and before[-1:] != ","):
        return None
    if families[0] == "subordinator" and (_NO_SUBJECT.match(after) or len(after.split()) < 3):
        return "preposition" if re.match(r"\w+ing (the|an?|his|her|their|it|them)\b", after) else None
    if families[0] == "adverbial":
        is_set_off = is_first or before.endswith(";") or (before.endswith(",") and after.startswith(","))
        return "adverbial" if is_set_off else "adverb"
    return f"{families[0]} {is_first}" if families[0] in ("opener", "causative") else families[0]


def _slots(phrase: str) -> list[str]:
    families = LEXICON[phrase].families
    if _UNLIKE_THEIR_KIN.fullmatch(phrase):
        return []
    slots = [f"{f} {not _RELATIVE.search(phrase)}" if f in ("opener", "causative") else f for f in families]
    return slots + ["adverb"] * ("adverbial" in families and phrase.isalpha() and phrase.endswith("ly"))


def _swap(host: Document, phrase: str, id: str, random: Random) -> Document:
    [record] = host.relations
    [(start, end)] = record.connective
    words = phrase[0].upper() + phrase[1:] if host.text[start].isupper() else phrase
    needs_comma = _slot(host) == "adverbial" and host.text[end : end + 1] == " " and random.random() < 0.7
    text = host.text[:start] + words + "," * needs_comma + host.text[end:]
    stop = start + len(words)
    record = moved(record, end, len(text) - len(host.text))
    record = replace(record, type=LEXICON[phrase].type, connective=((start, stop),))
    return Document(id, text, [record], {"undecided": [[0, start], [stop, len(text)]]})
