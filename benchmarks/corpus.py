"""Does `parse` take linear time and flat memory? Parses a corpus, and one ten times as large.

python benchmarks/corpus.py [--words 1000000] [options for parse]
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TEXTS = Path(__file__).parents[1] / "examples" / "texts"
GROWTH = 10
MOST_TIME_RATIO = 12
MOST_MEMORY_RATIO = 1.25


def write_corpus(path: Path, words: int) -> None:
    """The example sentences, shuffled. Made-up words make the vocabulary grow as a real corpus's does."""
    rng = random.Random(0)
    source = " ".join(file.read_text("utf-8") for file in sorted(TEXTS.glob("*.txt")))
    sentences = re.findall(r"[A-Z][^.\n]*\.", source)

    def rare_word(_: re.Match[str]) -> str:
        rank = str(int(rng.paretovariate(0.15)))[:8]
        return "the " + "".join("tenarisolm"[int(digit)] for digit in rank) + "o"

    with path.open("w", encoding="utf-8") as out:
        while words > 0:
            paragraphs = (" ".join(rng.choices(sentences, k=5)) for _ in range(rng.randint(1, 20)))
            text = re.sub(r"\bthe \w+", rare_word, "\n\n".join(paragraphs))
            out.write(json.dumps({"text": text}) + "\n")
            words -= len(text.split())


def measure(words: int, options: list[str]) -> tuple[float, float]:
    """The CPU seconds and peak megabytes of one run."""
    with tempfile.TemporaryDirectory() as folder:
        corpus, output = Path(folder, "corpus.jsonl"), Path(folder, "parsed")
        write_corpus(corpus, words)
        command = ["-m", "spacy_discourse", "parse", corpus, "-o", output, "--pipeline", "blank:en"]
        _, status, usage = os.wait4(subprocess.Popen([sys.executable, *command, *options]).pid, 0)
    if status:
        sys.exit("parse failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=1_000_000, help="the size of the smaller corpus")
    args, options = parser.parse_known_args()
    sizes = (1, args.words, GROWTH * args.words)
    start, small, large = results = [measure(words, options) for words in sizes]
    for name, (seconds, megabytes) in zip(
        ["start-up", *map("{:,} words".format, sizes[1:])], results, strict=True
    ):
        print(f"{name:>18}  {seconds:7.1f} s of CPU  {megabytes:6.0f} MB")
    time_ratio, memory_ratio = (large[0] - start[0]) / (small[0] - start[0]), large[1] / small[1]
    print(f"{GROWTH} × words: {time_ratio:.1f} × time after start-up, {memory_ratio:.2f} × memory")
    if time_ratio > MOST_TIME_RATIO or memory_ratio > MOST_MEMORY_RATIO:
        sys.exit(f"expected at most {MOST_TIME_RATIO} and {MOST_MEMORY_RATIO}")


if __name__ == "__main__":
    main()
