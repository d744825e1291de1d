import pytest

from spacy_discourse import Document, Record


@pytest.fixture
def save(tmp_path):
    """Write a file under the test's folder. In a table, spaces around `¦` stand for a tab."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.replace(" ¦ ", "\t").encode())
        return path

    return save


@pytest.fixture
def annotated():
    """A Document with every layer."""
    return Document(
        "rain",
        "If it rains, we stay.\n\nZoë won't mind.",
        [
            Record("Explicit", ("Contingency.Condition.Arg2-as-cond",), ((0, 2),), ((13, 20),), ((3, 11),)),
            Record(
                "Implicit",
                ("Expansion.Conjunction", "Comparison.Concession.Arg2-as-denier"),
                arg1=((0, 21),),
                arg2=((23, 26), (33, 37)),
                implicit_connective="and",
            ),
        ],
        {"genre": "story", "split": "dev"},
        tokens=[(0, 2), (3, 5), (6, 11), (11, 12), (13, 15), (16, 20), (20, 21),
                (23, 26), (27, 29), (29, 32), (33, 37), (37, 38)],
        sentence_starts=[0, 7],
        tags=["IN", "PRP", "VBZ", ",", "PRP", "VBP", ".", "NNP", "MD", "RB", "VB", "."],
        heads=[2, 2, 5, 5, 5, 5, 5, 10, 10, 10, 10, 10],
        deps=["mark", "nsubj", "advcl", "punct", "nsubj", "root", "punct",
              "nsubj", "aux", "neg", "root", "punct"],
        constituents=[(0, 21, "S"), (0, 11, "SBAR"), (3, 11, "S"), (13, 15, "NP"),
                      (23, 38, "S"), (27, 37, "VP")],
        unit_starts=[0, 13, 23],
    )  # fmt: skip


@pytest.fixture
def parts():
    """Each relation as its type, senses, connective, Arg1 and Arg2, in words."""

    def parts(document):
        return [
            (
                r.type,
                *r.senses,
                *(" … ".join(document.text[a:b] for a, b in p) for p in (r.connective, r.arg1, r.arg2)),
            )
            for r in document.relations
        ]

    return parts
