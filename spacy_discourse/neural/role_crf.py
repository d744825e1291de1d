"""The conditional random field that gives each clause unit near an anchor its role in the relation.

A state is the last unit's role and the arguments seen so far, so that every path has both arguments.
They may come in either order, and may have gaps.
"""

import numpy as np

from ..core.records import WORD_OVERLAP

OUTSIDE, ARG1, ARG2 = ROLES = range(3)
UNITS_BEFORE, UNITS_AFTER = 20, 15
REACH = UNITS_BEFORE + 1 + UNITS_AFTER
IMPOSSIBLE = -1e4

# ARG1 and ARG2 double as the bits of `seen`.
STATES = [(role, seen) for seen in range(4) for role in ROLES if role & seen == role]
LAST_ROLE = np.array([role for role, _ in STATES])
IS_FINAL = np.array([seen == ARG1 | ARG2 for _, seen in STATES])
# FOLLOWS[a, b]: state b can come after state a.
FOLLOWS = np.array([[after == before | role for role, after in STATES] for _, before in STATES])
START = np.where(np.arange(len(STATES)) == 0, 0, IMPOSSIBLE).astype(np.float32)
MOVES = np.where(FOLLOWS, 0, IMPOSSIBLE).astype(np.float32)
END = np.where(IS_FINAL, 0, IMPOSSIBLE).astype(np.float32)

SAMPLES = 41
_TINY = 1e-300
_UP_TO_ROLE = (LAST_ROLE[:, None] <= np.array(ROLES)).astype(np.float64)
_NEXT = np.array([[STATES.index((role, seen | role)) for role in ROLES] for _, seen in STATES])
# A lattice in place of random numbers: each unit has evenly spread draws, in an order of its own.
_DRAWS = (
    (np.outer(7 ** (np.arange(REACH) % 20) % SAMPLES, np.arange(SAMPLES)) + 11 * np.arange(REACH)[:, None])
    % SAMPLES
    + 0.5
) / SAMPLES


def only(roles: np.ndarray) -> np.ndarray:
    """Scores, with a last axis of roles, that rule out every role but the given one."""
    return (1 - np.eye(len(ROLES), dtype=np.float32))[roles] * np.float32(IMPOSSIBLE)


def best_roles(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The likeliest roles, of shape (anchors, units), and their probability, of shape (anchors,).

    scores: (anchors, units, states, roles), for giving a unit a role when coming from a state.
    """
    anchors, units = scores.shape[:2]
    best = total = np.tile(START, (anchors, 1))
    came_from = []
    for unit in range(units):
        moves = scores[:, unit][:, :, LAST_ROLE] + MOVES
        reached = best[:, :, None] + moves
        came_from.append(reached.argmax(axis=1))
        best = reached.max(axis=1)
        total = np.logaddexp.reduce(total[:, :, None] + moves, axis=1)
    state = (best + END).argmax(axis=1)
    roles = np.empty((anchors, units), dtype=np.int64)
    for unit in reversed(range(units)):
        roles[:, unit] = LAST_ROLE[state]
        state = came_from[unit][np.arange(anchors), state]
    return roles, np.exp((best + END).max(axis=1) - np.logaddexp.reduce(total + END, axis=1))


def safest_roles(scores: np.ndarray, words: np.ndarray, exact_weight: float) -> tuple[np.ndarray, np.ndarray]:
    """Minimum Bayes risk: of the paths in a sample, the one that most others agree with, and their share.

    The likeliest path is often a short argument among many longer ones that are all nearly alike.
    scores: as for `best_roles`. words: (anchors, units), the length of each unit.
    exact_weight: what agreeing exactly adds to agreeing by word overlap.
    """
    paths = sample_roles(scores)
    overlaps = []
    for role in (ARG1, ARG2):
        inside = (paths == role).astype(np.float32)
        shared = (inside * words[:, None].astype(np.float32)) @ inside.transpose(0, 2, 1)
        sizes = shared.diagonal(axis1=1, axis2=2)
        overlaps.append(2 * shared / np.maximum(sizes[:, :, None] + sizes[:, None], 1))
    overlap = np.minimum(*overlaps)
    agreeing = (overlap >= WORD_OVERLAP).mean(axis=2)
    chosen = np.arange(len(paths)), (agreeing + exact_weight * (overlap == 1).mean(axis=2)).argmax(axis=1)
    return paths[chosen], agreeing[chosen]


def sample_roles(scores: np.ndarray) -> np.ndarray:
    """(anchors, SAMPLES, units): paths as frequent as they are likely. Equal scores give equal paths."""
    anchors, units = scores.shape[:2]
    logits = scores.swapaxes(0, 1).astype(np.float64, order="C")
    moves = np.exp(logits - logits.max(axis=(2, 3), keepdims=True)).take(LAST_ROLE, axis=3) * FOLLOWS
    onward = np.tile(IS_FINAL.astype(np.float64), (anchors, 1))
    for unit in reversed(range(units)):
        moves[unit] *= onward[:, None]
        onward = moves[unit].sum(axis=2)
        onward /= onward.max(axis=1, keepdims=True) + _TINY
    # Only one state for each role can follow a given one.
    bounds = moves @ _UP_TO_ROLE
    bounds = bounds[..., :-1] / (bounds[..., -1:] + _TINY)
    rows, states = np.arange(anchors)[:, None], np.zeros((units + 1, anchors, SAMPLES), dtype=np.int64)
    for unit in range(units):
        is_past = bounds[unit][rows, states[unit]] < _DRAWS[unit][:, None]
        states[unit + 1] = _NEXT[states[unit], is_past[..., 0].astype(np.int8) + is_past[..., 1]]
    return LAST_ROLE[states[1:].transpose(1, 2, 0)]
