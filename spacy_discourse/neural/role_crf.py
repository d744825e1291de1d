"""The conditional random field that gives each clause unit near an anchor its role in the relation.

A state is the last unit's role and the arguments seen so far, so that every path has both arguments.
They may come in either order, and may have gaps.
"""

import numpy as np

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
