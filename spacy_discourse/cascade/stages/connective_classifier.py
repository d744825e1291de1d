"""Which candidates are connectives or other signals (the paper's section 3, step 2).

Reads `doc._.discourse_candidates`. Writes a relation with a type and a connective for each one kept.
"""

from collections.abc import Collection

import numpy as np

from ...core.relation_types import ALTLEX, ATTRIBUTION, EXPLICIT
from ...lang.lexicon import LOOKING_BACK
from ..draft import Draft, as_ranges
from ..features.atoms import COUNT, LENGTH, bag, chattiness, connective_atoms
from ..linear.arrays import Array
from ..linear.hashing import Atoms, atom_names, hash_text, templates
from ..model import NONE, OVERLAP, Model, TrainingSet
from ..modifiers import cores, grow
from ..own_connectives import OWN
from ..syntax.view import View
from . import connective_matcher

TABLE_2 = templates("""
    conn, conn_tags, prev_tag, next_tag, prev conn, prev_tag conn_tags, prev_tag first_tag
    conn next, conn_tags next_tag, last_tag next_tag
    label, parent_label, left_sibling, right_sibling, path_to_root
""")
MORE_FEATURES = templates("""
    conn label, conn label parent_label, conn label head_tag head_side, conn opens opens_tag
    conn prev_tag, conn next_tag, conn prev_tag next_tag, conn next_tag next2_tag, conn prev2_tag prev_tag
    conn prev_kind, conn shape words_before, conn opens_paragraph words_before, conn sentence_first
    conn strength, conn next_strength, strength next_strength, conn place_in_unit unit_label
    conn next_verb_tag next_verb_distance, conn last_verb_tag next_verb_tag subject_ahead, conn last_verb
    conn verb_before verb_after, conn in_longer has_shorter
    # What the lexicon says, so that a rare phrase is judged as its kin are
    family label head_tag, family prev_tag next_tag, family words_before opens_paragraph, family words_after
    family next_verb_tag last_verb_tag, family unit_length unit_verb
    sort, sort next_tag, sort next_tag next2_tag, sort next_ending, sort prev_mark next_mark is_phrase
    sort in_longer has_shorter, sort strength, sort words_before next_mark, sort label next_label
    sort verb_before verb_after prev_mark, sort next_verb_tag next_verb_distance subject_ahead
    sort verb_in_run subject_ahead next_tag, sort opens opens_tag
    # Verbs that signal: their subjects and complements, and the quotes around them
    first_stem frame, first_stem opens_word, first_stem lead, first_stem next, sort frame, sort next
    sort opens opens_frame, sort lead, sort lead_tag first_tag, sort lead_label next_label, sort negated
    sort prev first_tag, sort last_subject, sort last_subject_kind last_subject_tag subject_distance
    sort quotes_before quotes_after next_mark, sort quotes_before prev_mark next_tag, sort stop
    sort next_strength finite_after, sort next_label next2_label next_verb_label, sort run_mark verb_in_run
    sort usual_sense first_tag lead_kind
    # The second half of a pair
    conn second_prev, second_prev_tag second_strength, conn second_distance second_strength
""")
# The paper's features that take the longest to work out, and that the others make up for.
_COSTLY = ("left_sibling", "right_sibling", "path_to_root")
# AltLex is so rare that its probability seldom passes a half.
_THRESHOLDS = {EXPLICIT: 0.4}
_OTHER_THRESHOLD = 0.3
_OWN_PROBABILITY = 0.95
_LOOKING_BACK = frozenset(map(hash_text, LOOKING_BACK))
_UNAMBIGUOUS = frozenset(map(hash_text, (EXPLICIT, ALTLEX)))


def predict(model: Model, view: View, candidates: Array) -> list[Draft]:
    if not (weights := model.weights.get("connective")) or not candidates.shape[1]:
        return []
    shared = connective_atoms(model, view, candidates)
    probs = model.probabilities("connective", _atoms(view, candidates, shared, weights.atom_names))
    labels = weights.labels
    if model.tables.measure == OVERLAP:
        probs = _pooled(labels, probs)
    if model.has_own_connectives:
        is_own = shared["signal"] == OWN
        labels, probs = (*labels, EXPLICIT), np.c_[probs * ~is_own[:, None], _OWN_PROBABILITY * is_own]
    margins = probs - [
        2.0 if label == NONE else model.threshold(label, _THRESHOLDS.get(label, _OTHER_THRESHOLD))
        for label in labels
    ]
    leeway = model.threshold("leeway if unambiguous", 0.0)
    likely = (np.maximum.reduce(margins, axis=1) + leeway >= 0).nonzero()[0]
    traits = shared.only(("family", "signal", "words_before")).matrix.take(likely, axis=1).T.tolist()
    rows = zip(likely.tolist(), as_ranges(candidates.take(likely, axis=1)), traits, strict=True)
    best, kept = margins.argmax(axis=1), []
    for row, connective, (family, signal, words_before) in rows:
        is_plain = signal in _UNAMBIGUOUS or (len(connective) > 1 and not words_before)
        # In a text's first clause, "however" has nothing to look back to.
        looks_back = family in _LOOKING_BACK and signal not in (0, OWN)
        if looks_back and not view.units.is_text[view.units.of[connective[0][0]] - 1]:
            continue
        if margins.item(row, label := best.item(row)) >= 0 or is_plain:
            draft = Draft(labels[label], (), connective, score=probs.item(row, label))
            kept.append((draft, row, family, bool(signal)))
    kept = _without_overlaps(kept)
    view.connectives = {draft.connective: row for draft, row, _, _ in kept}, shared
    drafts = [draft for draft, _, _, _ in kept]
    grow(model, view, drafts, [family for _, _, family, _ in kept])
    return drafts


def train(data: TrainingSet) -> None:
    model, view = data.model, data.view
    gold = [draft for draft in data.gold if draft.connective]
    types = {core: draft.type for core, draft in zip(cores(model, view.words, gold), gold, strict=True)}
    is_included = data.included.copy()
    is_included[[core[0][0] for core in types]] = True
    candidates = connective_matcher.predict(model, view.words)
    candidates = candidates[:, is_included[candidates[0]]]
    found = as_ranges(candidates)
    data.skip("connectives that the dictionary cannot match", len(types.keys() - set(found)))
    if found:
        features = TABLE_2
        if model.settings.features == "full":
            features = tuple(line for line in TABLE_2 if line not in _COSTLY) + MORE_FEATURES
        learner = data.learner("connective", l2=max(1.0, len(found) ** 0.5 / 100), epochs=3, batch_size=64)
        used = learner.prior.atom_names if learner.prior else atom_names(features)
        atoms = _atoms(view, candidates, connective_atoms(model, view, candidates), used)
        model.weights["connective"] = learner.classifier(
            features, atoms, [[types.get(r, NONE)] for r in found]
        )


def _pooled(labels: tuple[str, ...], probs: Array) -> Array:
    """The likeliest type of signal gets the probability of them all. Attribution is a thing apart."""
    shares = probs * [float(label not in (NONE, ATTRIBUTION)) for label in labels]
    pooled = probs - shares
    pooled[np.arange(len(probs)), shares.argmax(axis=1)] += np.add.reduce(shares, axis=1)
    return pooled


def _without_overlaps(kept: list[tuple[Draft, int, int, bool]]) -> list[tuple[Draft, int, int, bool]]:
    """Of overlapping candidates the longest in the lexicon stays, or else the likeliest."""

    def rank(candidate: tuple[Draft, int, int, bool]) -> float:
        draft, _, _, is_listed = candidate
        return -(draft.score or 0) - is_listed * sum([end - start for start, end in draft.connective])

    taken: set[int] = set()
    free = []
    for candidate in sorted(kept, key=rank):
        positions = [position for start, end in candidate[0].connective for position in range(start, end)]
        if taken.isdisjoint(positions):
            taken.update(positions)
            free.append(candidate)
    return sorted(free, key=lambda candidate: candidate[0].connective)


def _atoms(view: View, candidates: Array, shared: Atoms, used: Collection[str]) -> Atoms:
    words, tree = view.words, view.tree
    start, end, second_start, second_end = candidates
    length, is_pair = end - start + second_end - second_start, second_end.astype(bool)
    corners = np.array([start, end - 1, second_start, second_end - is_pair])
    longest = np.zeros(words.size, dtype=np.int64)
    np.maximum.at(longest, corners.ravel(), np.concatenate([length] * len(corners)))
    is_inside = longest.take(corners[:2]) > length
    atoms = {
        "second_strength": view.strength.take(second_start) * is_pair,
        "second_distance": LENGTH(second_start - end),
        "in_longer": is_inside[0] + 2 * is_inside[1],
        "has_shorter": shared["is_phrase"] + 2 * is_pair,
    }
    if "path_to_root" in used:  # The paper's features, or those of versions 1 and 2.
        node, sentence = shared["node"], view.sentences.of.take(start)
        previous, own = words.words_before.take(view.sentences.edges.take([sentence - 1, sentence]))
        atoms |= {
            "left_sibling": tree.siblings[0].take(node),
            "right_sibling": tree.siblings[1].take(node),
            "path_to_root": tree.path_to_root(node),
            "chattiness": chattiness(view, start),
            "previous_length": COUNT((own - previous) // 2),
            "repeated": (bag(words.word, end, end + 4, 4) == shared["first_word"]).any(axis=0),
            "echoes": (bag(words.word, start - 3, start, 3) == shared["first_word"]).any(axis=0),
        }
    return Atoms.join(shared, atoms)
