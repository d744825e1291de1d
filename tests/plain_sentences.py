"""Plain sentences that no training has seen, and whether a pipeline gets them right."""

import re
from pathlib import Path

from spacy_discourse.core.relation import get_records

FOLDER = Path(__file__).parent / "plain"


def wrong_sentences(nlp, name):
    """The texts of a set that the pipeline gets wrong, and the size of the set."""
    lines = (FOLDER / f"{name}.tsv").read_text("utf-8").splitlines()
    cases = [line.split("\t") for line in lines if line and not line.startswith("#")]
    docs = nlp.pipe(re.sub(r"\[[12cn] |\]", "", marked) for _, marked in cases)
    return [doc.text for doc, case in zip(docs, cases, strict=True) if not is_right(doc, *case)], len(cases)


def is_right(doc, senses, marked):
    """A relation on the connective has an accepted sense and both arguments, or none is on a look-alike."""
    places = {key: set() for key in "12cn"}
    read = 0
    for key, inside, outside in re.findall(r"\[([12cn]) ([^]]*)\]|([^[]+)", marked):
        places.get(key, set()).update(read + i for i, char in enumerate(inside) if char.isalnum())
        read += len(inside or outside)

    def letters(part):
        return {i for start, end in part for i in range(start, end) if doc.text[i].isalnum()}

    found = [r for r in get_records(doc) if letters(r.connective) & (places["c"] | places["n"])]
    if places["n"] or not found:
        return bool(places["n"]) and not found
    best = max(found, key=lambda record: record.score)
    spare = places["c"] | letters(best.connective)
    arguments = [letters(best.arg1) - spare, letters(best.arg2) - spare]
    return best.sense.rpartition(".")[2] in senses.split("|") and arguments == [
        places[k] - spare for k in "12"
    ]
