"""The other measures of the CoNLL 2018 shared task: CLAS, MLAS, BLEX, segmentation and tags."""

import numpy as np

from .alignment import Layout
from .comparison import Comparison
from .scores import Tally
from .treebank import ROOT, Treebank

# The three lists are the shared task's own.
_CONTENT_LABELS = frozenset(
    {"nsubj", "obj", "iobj", "csubj", "ccomp", "xcomp", "obl", "vocative", "expl", "dislocated", "advcl"}
    | {"advmod", "discourse", "nmod", "appos", "nummod", "acl", "amod", "conj", "fixed", "flat", "compound"}
    | {"list", "parataxis", "orphan", "goeswith", "reparandum", "root", "dep"}
)
_FUNCTION_LABELS = frozenset({"aux", "cop", "mark", "det", "clf", "case", "cc"})
_UNIVERSAL_FEATURES = frozenset(
    {"PronType", "NumType", "Poss", "Reflex", "Foreign", "Abbr", "Gender", "Animacy", "Number", "Case"}
    | {"Definite", "Degree", "VerbForm", "Mood", "Tense", "Aspect", "Voice", "Evident", "Polarity"}
    | {"Person", "Polite"}
)


def shared_task_tallies(comparison: Comparison) -> dict[str, Tally]:
    gold, system = comparison.gold, comparison.system
    segmentation = _segmentation(gold, system)
    upos = comparison.agree(gold.upos, system.upos)
    xpos = comparison.agree(gold.xpos, system.xpos)
    features = comparison.agree(gold.features.map(_universal), system.features.map(_universal))
    lemmas = comparison.agree(gold.lemmas, system.lemmas) | comparison.of_gold(gold.lemmas.test("_".__eq__))
    fully_right = comparison.arc_right & upos & features

    content = {
        "CLAS": comparison.arc_right,
        "MLAS": fully_right & _function_words_right(comparison, fully_right),
        "BLEX": comparison.arc_right & lemmas,
    }
    gold_content = comparison.gold_scoring & comparison.gold_labels.test(_CONTENT_LABELS.__contains__)
    system_content = comparison.scoring & comparison.labels.test(_CONTENT_LABELS.__contains__)
    words = {
        "Words": comparison.aligned,
        "UPOS": upos,
        "XPOS": xpos,
        "UFeats": features,
        "AllTags": upos & xpos & features,
        "Lemmas": lemmas,
    }
    return {
        **{name: comparison.tally(right, gold_content, system_content) for name, right in content.items()},
        **segmentation,
        **{name: comparison.tally(right, gold.visible, system.visible) for name, right in words.items()},
    }


def _universal(features: str) -> str:
    return "|".join(sorted(pair for pair in features.split("|") if pair.split("=")[0] in _UNIVERSAL_FEATURES))


def _function_words_right(comparison: Comparison, fully_right: np.ndarray) -> np.ndarray:
    """Whether a word has just the function words that its gold word has, each of them fully right."""
    is_function = comparison.labels.test(_FUNCTION_LABELS.__contains__)
    wanted = _children(comparison.gold, comparison.gold_labels.test(_FUNCTION_LABELS.__contains__))
    found = _children(comparison.system, is_function)
    right = _children(comparison.system, is_function & fully_right)
    return (found == comparison.of_gold(wanted)) & (found == right)


def _children(treebank: Treebank, chosen: np.ndarray) -> np.ndarray:
    counts = np.bincount(treebank.heads[chosen & (treebank.heads != ROOT)], minlength=len(treebank))
    return counts.astype(np.min_scalar_type(counts.max()))


def _segmentation(gold: Treebank, system: Treebank) -> dict[str, Tally]:
    (gold_ends, sentence_ends), (system_ends, _) = _segment_ends(gold), _segment_ends(system)

    def per_sentence(ends: np.ndarray) -> np.ndarray:
        return np.diff(np.searchsorted(ends, sentence_ends, side="right"), prepend=0)

    return {
        name: Tally(*map(per_sentence, (_shared(ends, system_ends[name]), ends, system_ends[name])))
        for name, ends in gold_ends.items()
    }


def _segment_ends(treebank: Treebank) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Where in the text the tokens and sentences end; and where every sentence ends, even a blank one."""
    ends = np.insert(Layout(treebank).ends, 0, 0)
    sentence_ends = ends[np.cumsum(treebank.per_sentence(treebank.visible))]
    segments = {"Tokens": ends, "Sentences": np.insert(sentence_ends, 0, 0)}
    return {name: edges[1:][edges[1:] > edges[:-1]] for name, edges in segments.items()}, sentence_ends


def _shared(gold: np.ndarray, system: np.ndarray) -> np.ndarray:
    """The ends of the segments that both have. Each segment starts where the one before it ends."""
    partners = np.searchsorted(gold, system).astype(np.int32)
    same_start = np.insert(gold, 0, 0)[partners] == np.insert(system[:-1], 0, 0)
    return system[same_start & (gold[partners] == system)]
