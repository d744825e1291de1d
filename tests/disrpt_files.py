"""DISRPT files from a short notation. In the words, `/so` begins a connective and `+that` continues one."""

from spacy_discourse.io.corpora.disrpt.files import COLUMNS
from spacy_discourse.io.corpora.tokens import parse_ranges


def tok(words, id="talk"):
    labels = {"/": "Conn=B-conn", "+": "Conn=I-conn"}
    lines = [
        "\t".join([str(number), word.lstrip("/+"), *"_______", labels.get(word[0], "Conn=O")])
        for number, word in enumerate(words.split(), 1)
    ]
    return "\n".join([f"# newdoc id = {id}", *lines, "", ""])


def rels(words, *rows):
    """A row is its two units, and a dict of the cells that differ from the usual ones."""
    forms, lines = [word.lstrip("/+") for word in words.split()], ["\t".join(COLUMNS)]
    for one, other, changes in rows:
        cells = {"doc": "talk", "unit1_toks": one, "unit2_toks": other, "dir": "1<2", "rel_type": "implicit"}
        for name, unit in ("unit1_txt", one), ("unit2_txt", other):
            cells[name] = " ".join(forms[index] for index in parse_ranges(unit, len(forms))) or "_"
        cells |= {"orig_label": "expansion.conjunction", "label": "conjunction"} | changes
        lines.append("\t".join(cells.get(name, "_") for name in COLUMNS))
    return "\n".join(lines) + "\n"
