"""Which candidates are connectives (the paper's section 3, step 2).

Reads `doc._.discourse_candidates`. Writes a relation with a type and a connective for each one kept.
"""

import numpy as np

from ...lang.lexicon import LOOKING_BACK
from ..draft import Draft
from ..features.atoms import COUNT, LENGTH, bag, connective_atoms
from ..linear.arrays import Array
from ..linear.hashing import Atoms, hash_text, templates
from ..model import NONE, Model, TrainingSet
from ..own_connectives import OWN
from ..syntax.view import View
from . import connective_matcher
from .connective_matcher import as_ranges

TABLE_2 = templates("""
    conn, conn_tags, prev_tag, next_tag, prev conn, prev_tag conn_tags, prev_tag first_tag
    conn next, conn_tags next_tag, last_tag next_tag
    label, parent_label, left_sibling, right_sibling, path_to_root
""")
MORE_FEATURES = templates("""
    conn label, conn label parent_label, conn label head_tag head_side, conn head_word, conn right_sibling
    conn prev_tag, conn next_tag, conn prev_tag next_tag, conn next_tag next2_tag, conn prev2_tag prev_tag
    conn next next2, conn shape words_before, conn words_after, conn opens_paragraph words_before
    conn opens opens_tag, conn strength, conn next_strength, conn place_in_unit unit_label, conn unit_first
    conn next_verb_tag next_verb_distance, conn last_verb_tag next_verb_tag subject_ahead, conn next_verb
    conn in_longer has_shorter, conn strength last_verb_tag, conn unit_tag place_in_unit
    strength, strength next_strength, in_longer, has_shorter, conn_tags strength next_tag
    family strength, family label head_tag, family prev_tag next_tag, family words_before opens_paragraph
    family opens opens_tag, family next_verb_distance subject_ahead, family in_longer, family words_after
    family unit_tag place_in_unit, family next_verb_tag last_verb_tag, family unit_length unit_verb
    conn chattiness words_before, conn stop words_before, conn previous_length words_before opens_paragraph
    family chattiness, stop, conn sentence_first, conn prev_kind, conn next_kind words_before, conn last_verb
    repeated, conn unit_verb, conn echoes
    # What the lexicon says, so that a rare phrase is judged as its kin are
    sort, sort is_phrase, sort next_tag, sort prev_mark next_mark, sort prev_mark next_mark is_phrase
    sort next_tag next2_tag, sort in_longer, sort strength, sort next_ending, sort words_before next_mark
    sort verb_before verb_after prev_mark, sort next_verb_tag next_verb_distance subject_ahead
    sort verb_in_run subject_ahead next_tag, sort opens opens_tag, conn prev_mark next_mark, conn next_ending
    conn verb_in_run subject_ahead, conn verb_before verb_after, sort label next_label, conn next_label
    # The second half of a pair
    conn second_prev, second_prev_tag second_strength, conn second_distance second_strength
""")
# AltLex is so rare that its probability seldom passes a half.
_KEEP_FROM = {"Explicit": 0.4}
_KEEP_OTHERS_FROM = 0.3
_OWN_CHANCE = 0.95
_LOOKING_BACK = list(map(hash_text, LOOKING_BACK))
_UNAMBIGUOUS = [hash_text("Explicit"), hash_text("AltLex")]


def predict(model: Model, view: View, candidates: Array) -> list[Draft]:
    if "connective" not in model.weights or not candidates.shape[1]:
        return []
    labels = model.weights["connective"].labels
    atoms = _atoms(model, view, candidates)
    chances = model.probabilities("connective", atoms)
    if (is_own := atoms["signal"] == OWN).any():
        labels, chances = (*labels, "Explicit"), np.c_[chances * ~is_own[:, None], _OWN_CHANCE * is_own]
    margins = chances - [
        2.0 if label == NONE else model.threshold(label, _KEEP_FROM.get(label, _KEEP_OTHERS_FROM))
        for label in labels
    ]
    is_opening_pair = (candidates[3] > 0) & (atoms["words_before"] == 0)
    is_plain = np.isin(atoms["signal"], _UNAMBIGUOUS) | is_opening_pair
    margins[is_plain] += model.threshold("leeway if unambiguous", 0.0)
    # In a text's first clause, "however" has nothing to look back to.
    opens_text = ~view.units.is_text.take(view.units.of.take(candidates[0]) - 1)
    margins[opens_text & np.isin(atoms["family"], _LOOKING_BACK) & (atoms["signal"] != 0) & ~is_own] = -1
    kept = np.flatnonzero(margins.max(axis=1) >= 0)
    best = margins[kept].argmax(axis=1)
    chance = chances[kept, best]
    # Of overlapping candidates the longest in the lexicon stays, or else the likeliest.
    length = candidates[1] - candidates[0] + candidates[3] - candidates[2]
    order = np.argsort(-chance - (length * (atoms["signal"] != 0))[kept], kind="stable")
    taken: set[int] = set()
    drafts = []
    for connective, label, score in zip(
        as_ranges(candidates[:, kept[order]]), best[order].tolist(), chance[order].tolist(), strict=True
    ):
        positions = [position for start, end in connective for position in range(start, end)]
        if taken.isdisjoint(positions):
            taken.update(positions)
            drafts.append(Draft(labels[label], (), connective, score=score))
    return sorted(drafts, key=lambda draft: draft.connective)


def train(data: TrainingSet) -> None:
    model = data.model
    candidates = connective_matcher.predict(model, data.view.words)
    types = {draft.connective: draft.type for draft in data.gold if draft.connective}
    candidates = candidates[:, data.included[candidates[0]]]
    found = as_ranges(candidates)
    data.skip("connectives that the dictionary cannot match", len(types.keys() - set(found)))
    if found:
        features = TABLE_2 + (MORE_FEATURES if model.settings.features == "full" else ())
        model.weights["connective"] = data.learner(
            "connective", l2=0.5, epochs=4, batch_size=32, rate=0.13
        ).classifier(
            features, _atoms(model, data.view, candidates), [[types.get(ranges, NONE)] for ranges in found]
        )


def _atoms(model: Model, view: View, candidates: Array) -> Atoms:
    atoms = connective_atoms(model, view, candidates)
    node, (start, end, second_start, second_end) = atoms["node"], candidates
    length = end - start + second_end - second_start
    longest = np.zeros(view.words.size, dtype=np.int64)
    for position in (start, end - 1, second_start, np.maximum(second_end - 1, 0)):
        np.maximum.at(longest, position, length)
    words, sentences = view.words, view.sentences
    sentence, unit_end = sentences.of.take(start), view.units.edges.take(view.units.of.take(start) + 1)
    previous, own, following = sentences.edges.take([sentence - 1, sentence, sentence + 1])
    verb, mark = view.grammar.verb, words.word * ~words.is_word
    return {
        **atoms,
        "stop": words.word.take(following - 1) * ~words.is_word.take(following - 1),
        "previous_length": COUNT((words.words_before.take(own) - words.words_before.take(previous)) // 2),
        "sentence_first": words.word.take(sentences.first_word.take(sentence)),
        "prev_kind": words.kind.take(start - 1),
        "next_kind": words.kind.take(end),
        "repeated": (bag(words.word, end, end + 4, 4) == words.word.take(start)).any(axis=0),
        "echoes": (bag(words.word, start - 3, start, 3) == words.word.take(start)).any(axis=0),
        "unit_verb": view.grammar.verb.any_in(end, unit_end),
        "prev_mark": np.where(atoms["words_before"] == 0, 1, mark.take(start - 1)),
        "next_mark": mark.take(end),
        "next_ending": words.suffix.take(end),
        "next_label": view.tree.label.take(end),
        "verb_before": verb.any_in(own, start),
        "verb_after": verb.any_in(end, following),
        "verb_in_run": view.tree.tag.take(verb.first_in(end, view.grammar.punctuation.next.take(end))),
        "unit_length": COUNT(unit_end - end),
        "second_prev": words.word.take(second_start - 1),
        "second_prev_tag": view.tree.tag.take(second_start - 1),
        "second_strength": view.strength.take(second_start) * (second_end > 0),
        "second_distance": LENGTH(second_start - end),
        "left_sibling": view.tree.siblings[0].take(node),
        "right_sibling": view.tree.siblings[1].take(node),
        "path_to_root": view.tree.path_to_root(node),
        "in_longer": (longest.take(start) > length) + 2 * (longest.take(end - 1) > length),
        "has_shorter": (end - start > 1) + 2 * (second_end > 0),
    }
