"""What caused what, and who says so, in a folder of text files, as CSV.

python examples/causes.py [FOLDER] [PIPELINE]
"""

import csv
import sys
from pathlib import Path

import spacy

folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / "texts"
nlp = spacy.load(sys.argv[2] if len(sys.argv) > 2 else "blank:en")
nlp.add_pipe("discourse_parser")

texts = ((path.read_text("utf-8"), path.name) for path in sorted(folder.glob("*.txt")))
rows = csv.writer(sys.stdout, lineterminator="\n")
rows.writerow(["file", "cause", "effect", "attributed_to", "score"])
for doc, name in nlp.pipe(texts, as_tuples=True):
    for relation in doc._.discourse_relations:
        if "effect" in (roles := relation.roles):  # A cause that prevents something has no effect.
            said = relation.attribution
            source = said.roles["source"].text if said else ""
            rows.writerow([name, roles["cause"].text, roles["effect"].text, source, f"{relation.score:.2f}"])
