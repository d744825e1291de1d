"""Universal Dependencies and constituents, read as the dependencies of spaCy's English pipelines.

Only GUM has such syntax, and it lacks Phrasal and Attribution. Read in this way, either can use the
weights that were learned from far more text with spaCy's parse.
"""

from collections.abc import Sequence

import numpy as np

from ..linear.arrays import Array, find
from ..linear.hashing import hash_text
from .spelling import Names
from .tree import HeadTree
from .words import Words

_UD_LABELS = {
    "obj": "dobj",
    "iobj": "dative",
    "obl": "npadvmod",
    "nmod": "poss",
    "flat": "compound",
    "fixed": "pcomp",
    "discourse": "intj",
    "vocative": "npadvmod",
    "parataxis": "ccomp",
    "list": "appos",
    **dict.fromkeys(("dislocated", "orphan", "reparandum", "goeswith"), "dep"),
}
_OLD, _NEW = np.array(sorted((hash_text(a), hash_text(b)) for a, b in _UD_LABELS.items()), dtype=np.uint32).T
_PREPOSITIONS, _ADJECTIVES, _PARTICLES = Names("IN TO VBG VBN JJ ADP"), Names("JJ JJR JJS ADJ"), Names("RP")
# What hangs on a clause and not on its predicate, and so moves to the copula.
_OF_CLAUSE = Names("nsubj csubj expl aux mark advcl punct cc intj ccomp")
_BE = Names("be is are was were been being am 's 're 'm get gets got")

_VERBS = ("VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD", "AUX", "VERB")
_CLAUSES = ("S", "SQ", "SINV", "SBARQ", "FRAG")
_COMPLEMENTIZERS = frozenset(map(hash_text, ("that", "whether", "what", "how", "why", "who")))
# A child's label by its category: under a noun, and under anything else.
_OF_NOUN = {"DT": "det", "PRP$": "poss", "CD": "nummod", "QP": "nummod", "POS": "case", "SBAR": "relcl"}
_OF_NOUN |= dict.fromkeys(("JJ", "JJR", "JJS", "ADJP", "VBN", "VBG"), "amod") | {"VP": "acl", "S": "acl"}
_OF_ANY = {
    "PP": "prep",
    "CC": "cc",
    "CONJP": "cc",
    "PRT": "prt",
    "INTJ": "intj",
    "UH": "intj",
    "PRN": "parataxis",
}
_OF_ANY |= dict.fromkeys(("ADVP", "RB", "WHADVP"), "advmod") | {
    "ADJP": "acomp",
    "TO": "aux",
    "punctuation": "punct",
}


def from_ud(words: Words, tag: Array) -> HeadTree:
    """Prepositions and copulas become heads, and a conjunction hangs on the conjunct before it."""
    head, given, own = words.given_head.copy(), words.given_label, np.arange(words.size)
    known = find(_OLD, given)
    label = np.where(known < 0, given, _NEW[known])

    def labelled(name: str) -> Array:
        return given == hash_text(name)

    def relabel(where: Array, name: str) -> None:
        label[where] = hash_text(name)

    relabel(labelled("compound") & _PARTICLES.holds(tag), "prt")
    relabel(labelled("advmod") & (words.kind == words.classes.kinds["negation"]), "neg")
    relabel(labelled("mark") & (tag == hash_text("TO")), "aux")
    is_passive = labelled("aux") & _BE.holds(words.word) & (tag[head] == hash_text("VBN"))
    relabel(is_passive, "auxpass")
    relabel(labelled("nsubj") & np.isin(head, head[is_passive]), "nsubjpass")
    has_subject = np.isin(own, head[labelled("nsubj")])
    relabel(labelled("acl") & has_subject, "relcl")
    is_gerund = (
        labelled("mark") & (tag[head] == hash_text("VBG")) & ~has_subject[head] & _PREPOSITIONS.holds(tag)
    )
    conjunctions = np.flatnonzero(labelled("cc") & labelled("conj")[head])
    copulas = _one_each(labelled("cop"), head)
    predicates = head[copulas]
    _raise(copulas, head, label)
    label[predicates] = np.where(_ADJECTIVES.holds(tag[predicates]), hash_text("acomp"), hash_text("attr"))
    copula_of = own.copy()
    copula_of[predicates] = copulas
    is_moved = (
        _OF_CLAUSE.holds(given) | (labelled("conj") & has_subject) | labelled("advmod") | labelled("obl")
    )
    is_moved &= head != own
    head[is_moved] = copula_of[head[is_moved]]
    head[conjunctions] = head[head[conjunctions]]
    prepositions = _one_each((labelled("case") & _PREPOSITIONS.holds(tag) | is_gerund) & (head > own), head)
    objects = head[prepositions]
    is_conjunct = label[objects] == hash_text("conj")
    _raise(prepositions, head, label)
    relabel(prepositions[~is_conjunct], "prep")
    label[objects] = np.where(is_gerund[prepositions], hash_text("pcomp"), hash_text("pobj"))
    return HeadTree(tag, label, head, words.is_word)


def _one_each(is_child: Array, head: Array) -> Array:
    """The first such child of each head."""
    children = np.flatnonzero(is_child & ~is_child[head])
    return children[np.unique(head[children], return_index=True)[1]]


def _raise(children: Array, head: Array, label: Array) -> None:
    """Each child takes the place and label of its head, which then hangs on it."""
    old = head[children]
    head[children], label[children] = np.where(head[old] == old, children, head[old]), label[old]
    head[old] = children


def dependency_label(
    parent: str, row: Sequence[str], index: int, head: int, first_word: int, has_subject: bool
) -> str:
    """For the child at `index` among the categories `row` of a phrase, whose head child is at `head`.

    `first_word` is the child's, hashed, and `has_subject` says whether it is a clause with one.
    """
    child = row[index]
    is_alike = child == row[head] or (child in _VERBS and row[head] in _VERBS)
    if is_alike and ("CC" in row or "CONJP" in row):
        return "conj"
    if parent in ("NP", "NML", "NX", "WHNP", "QP"):
        if child == "NP":
            return "appos" if index > head else "poss"
        return _OF_NOUN.get(child) or _OF_ANY.get(child, "compound")
    if child in _OF_ANY and (parent, child) != ("PP", "ADJP"):
        return _OF_ANY[child]
    if parent in ("PP", "WHPP"):
        return "pobj" if child.endswith("NP") else "pcomp"
    if child in _VERBS:
        return "aux"
    if child == "SBAR":
        return "ccomp" if first_word in _COMPLEMENTIZERS or has_subject else "advcl"
    if child in _CLAUSES:
        return "ccomp" if has_subject else "xcomp" if parent != "S" and index == head + 1 else "advcl"
    if child.endswith("NP"):
        return "dobj" if parent == "VP" else "nsubj" if parent in (*_CLAUSES, "SBAR") else "npadvmod"
    return "mark" if parent == "SBAR" else "dep"
