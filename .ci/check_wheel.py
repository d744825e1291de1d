"""Check a built wheel, and what its `parse` made of examples/texts/flood.txt.

python .ci/check_wheel.py WHEEL PARSED_JSONL
"""

import json
import sys
from pathlib import Path
from zipfile import ZipFile

PROJECT = Path(__file__).resolve().parents[1]

wheel, parsed = sys.argv[1:]
files = [
    path for path in (PROJECT / "spacy_discourse").rglob("*") if path.is_file() and path.suffix != ".pyc"
]
expected = {path.relative_to(PROJECT).as_posix() for path in files}
assert "spacy_discourse/weights/cascade/none.npz" in expected, "the checkout has no weights"
missing = expected - set(ZipFile(wheel).namelist())
assert not missing, f"the wheel lacks {sorted(missing)}"
strays = [name for name in ZipFile(wheel).namelist() if name not in expected and ".dist-info/" not in name]
assert not strays, f"the wheel has files from outside the package: {strays}"

found = [
    (relation["connective"]["text"], relation["sense"], relation["arg1"]["text"], relation["arg2"]["text"])
    for relation in json.loads(Path(parsed).read_text("utf-8"))["relations"]
]
because = ("because", "Contingency.Cause.Reason", "The match was called off", "the pitch was flooded")
assert because in found, f"parse found {found}"
print(f"The wheel has all {len(expected)} files of the package, and parse found {len(found)} relation(s).")
