"""The head of an English connective: "after" in "two days after", "because" in "partly because"."""

from collections.abc import Sequence

# What takes modifiers in front of it, longest first.
_MODIFIABLE = [
    phrase.split()
    for phrase in (
        *("as a result", "as long as", "as soon as"),
        *("as if", "as though", "by then", "insofar as", "much as"),
        *(
            "after",
            "before",
            "since",
            "till",
            "until",
            "once",
            "when",
            "while",
            "as",
            "because",
            "if",
            "though",
        ),
        *("afterward", "afterwards", "thereafter", "earlier", "later", "then", "still"),
        *("meantime", "meanwhile", "simultaneously"),
    )
]
# What takes one behind it.
_FOLLOWED = (["if", "only"], ["later", "on"], ["earlier", "on"])
# A phrase that opens with one of these is a pair ("if … then"), a coordination ("before and after")
# or a fixed comparison ("as far as"), and none of its words is a mere modifier.
_OPENS_UNIT = {"if", "when", "before", "after", "unless", "and", "but", "or", "as", "so", "such"}


def head_positions(words: Sequence[str]) -> list[int]:
    """Which of a connective's words make its head. A phrase that the rule does not know is all head."""
    words = [word.lower() for word in words]
    whole = list(range(len(words)))
    if words in _FOLLOWED:
        return [0]
    if len(words) > 2 and words[0] in ("in", "by") and words[-1] == "contrast":
        return [0, whole[-1]]
    core = next((core for core in _MODIFIABLE if words[-len(core) :] == core), words)
    if core != ["much", "as"] and words and words[0] in _OPENS_UNIT:
        return whole
    return whole[len(words) - len(core) :]
