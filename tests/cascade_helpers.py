"""Shared by the tests of the cascade."""

from pathlib import Path

CORPUS = Path(__file__).parent.parent / "examples" / "corpus"
# Tiny weights that never change, so that retraining the bundled ones breaks no test of mechanics.
FROZEN = Path(__file__).parent / "cascade" / "version3"
STAGES = [
    f"discourse_{name}"
    for name in (
        "connective_matcher",
        "connective_classifier",
        "arg1_locator",
        "explicit_arguments",
        "explicit_sense",
        "nonexplicit_sense",
        "nonexplicit_arguments",
    )
]
STORY = (
    "The ferry didn't sail because the wind was too strong. However, the captain said, \"We'll try "
    'again tomorrow." Passengers who had already paid were given a room in town.\n\n'
    "If the weather improves, the first boat will leave at six. The company hired a second crew to "
    "clear the backlog. It expects long queues."
)


def with_parser(nlp, **config):
    nlp.add_pipe("discourse_parser", config={"model": str(FROZEN), **config})
    return nlp


def described(doc):
    """Each relation as (type, sense, connective, Arg1, Arg2)."""
    return [(r.type, r.sense, r.connective.text, r.arg1.text, r.arg2.text) for r in doc._.discourse_relations]
