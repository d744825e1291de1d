"""Cut a text into chunks for retrieval, where the cuts cost the least relation score.

python examples/chunks.py [FILE] [MOST_TOKENS]
"""

import sys
from bisect import bisect_left, bisect_right
from itertools import pairwise
from pathlib import Path

import spacy
from spacy.tokens import Doc, Span

CUT_COST = 0.01  # Of equally good ways, take the one with fewer chunks.


def chunks(doc: Doc, most_tokens: int) -> list[Span]:
    """Runs of whole sentences. A sentence that is longer than `most_tokens` is a chunk by itself."""
    ends = [0, *(sentence.end for sentence in doc.sents)]
    costs = [CUT_COST] * len(ends)
    for relation in doc._.discourse_relations:
        tokens = [token.i for token in (*relation.arg1, *relation.arg2)]
        for parted in range(bisect_right(ends, min(tokens)), bisect_right(ends, max(tokens))):
            costs[parted] += relation.score
    # Each cost becomes that of the cheapest way to cut the text up to there.
    previous = [0] * len(ends)
    for cut in range(1, len(ends)):
        earliest = min(bisect_left(ends, ends[cut] - most_tokens), cut - 1)
        previous[cut] = min(range(earliest, cut), key=costs.__getitem__)
        costs[cut] += costs[previous[cut]]
    cuts = [len(ends) - 1]
    while cuts[-1]:
        cuts.append(previous[cuts[-1]])
    return [doc[ends[first] : ends[last]] for first, last in pairwise(reversed(cuts))]


if __name__ == "__main__":
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / "texts" / "bakery.txt"
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("discourse_parser")
    for chunk in chunks(nlp(path.read_text("utf-8")), int(sys.argv[2]) if len(sys.argv) > 2 else 40):
        print(" ".join(chunk.text.split()))
