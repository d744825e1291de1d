"""Time `score-deps` against udtools on a generated treebank, and check that both count the same.

    python benchmarks/dependency.py [--tokens 1000000]

Each tool runs in a process of its own. Times are CPU seconds, and memory is the process's peak.
The exit status is 1 if a target is missed.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

LABELS = ["nsubj", "obj", "obl", "det", "case", "amod", "advmod", "nmod:poss", "conj", "cc", "aux", "punct"]
TAGS = ["NOUN", "VERB", "DET", "ADP", "ADJ", "PRON"]
FEATURES = ["_", "Number=Sing", "Case=Nom|Number=Plur", "Mood=Ind|Number=Sing|Person=3|Tense=Pres"]

UDTOOLS = """
import json, sys
from udtools.udeval import evaluate, load_conllu_file
scores = evaluate(*map(load_conllu_file, sys.argv[1:]))
print(json.dumps({"system": {"counts": {name: {"right": scores[name].correct} for name in ("LAS", "UAS")}}}))
"""
COMMANDS = {
    "score-deps": [
        Path(sys.executable).with_name("spacy-discourse"),
        "score-deps",
        "--convention=ud",
        "--json",
    ],
    "udtools": [sys.executable, "-c", UDTOOLS],
}


def write_treebanks(folder: Path, tokens: int) -> list[Path]:
    """Gold, and a system that has wrong arcs, splits a few words and misses a few multiword tokens."""
    rng = random.Random(0)
    paths = [folder / "gold.conllu", folder / "system.conllu"]
    with paths[0].open("w", encoding="utf-8") as gold, paths[1].open("w", encoding="utf-8") as system:
        while tokens > 0:
            words = [random_word(rng, position) for position in range(min(tokens, rng.randint(3, 37)))]
            tokens -= len(words)
            multiword = len(words) > 1 and rng.random() < 0.2
            gold.write(sentence(words, multiword, tokens))
            system.write(sentence(with_errors(words, rng), multiword and rng.random() < 0.9, tokens))
    return paths


def random_word(rng: random.Random, position: int) -> list:
    form = f"wörd{int(200_000 ** rng.random())}"  # About Zipf's law, over 200,000 forms.
    head, label = (rng.randint(1, position), rng.choice(LABELS)) if position else (0, "root")
    return [form, form, rng.choice(TAGS), "_", rng.choice(FEATURES), head, label]


def with_errors(words: list[list], rng: random.Random) -> list[list]:
    words = [list(word) for word in words]
    for position, word in enumerate(words[1:], 1):
        if rng.random() < 0.1:
            word[-2] = rng.randint(1, position)
        if rng.random() < 0.05:
            word[-1] = rng.choice(LABELS)
    if rng.random() < 0.05:
        form, *rest = words.pop()
        words += [[form[:2], *rest], [form[2:], *rest[:-2], len(words) + 1, "dep"]]
    return words


def sentence(words: list[list], multiword: bool, number: int) -> str:
    lines = [f"# sent_id = {number}", f"# text = {' '.join(word[0] for word in words)}"]
    if multiword:
        lines.append(f"1-2\t{words[0][0]}{words[1][0]}" + "\t_" * 8)
    lines += ["\t".join(map(str, [position, *word, "_", "_"])) for position, word in enumerate(words, 1)]
    return "\n".join(lines) + "\n\n"


def measure(name: str, paths: list[Path], tokens: int) -> dict:
    with subprocess.Popen([*COMMANDS[name], *paths], stdout=subprocess.PIPE) as process:
        counts = json.loads(process.stdout.read())["system"]["counts"]
        usage = os.wait4(process.pid, 0)[2]
    seconds = usage.ru_utime + usage.ru_stime
    megabytes = usage.ru_maxrss / 1e6 * (1 if sys.platform == "darwin" else 1024)
    print(f"{name:10} {tokens:>10,} tokens  {seconds:6.1f} s  {megabytes:5.0f} MB")
    return {
        "right": [counts[key]["right"] for key in ("LAS", "UAS")],
        "seconds": seconds,
        "megabytes": megabytes,
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tokens", type=int, default=1_000_000)
    tokens = parser.parse_args().tokens
    with tempfile.TemporaryDirectory() as folder:
        tenth = measure("score-deps", write_treebanks(Path(folder), tokens // 10), tokens // 10)
        paths = write_treebanks(Path(folder), tokens)
        ours, theirs = measure("score-deps", paths, tokens), measure("udtools", paths, tokens)
    speed, growth = theirs["seconds"] / ours["seconds"], ours["seconds"] / tenth["seconds"]
    checks = {
        f"LAS and UAS counts {ours['right']}, udtools {theirs['right']}": ours["right"] == theirs["right"],
        f"{speed:.1f} times as fast, imports included (at least 8)": speed >= 8,
        f"{ours['megabytes']:.0f} MB, imports included (under 500)": ours["megabytes"] < 500,
        f"ten times the tokens cost {growth:.1f} times as much (at most 12)": growth <= 12,
    }
    for description, passed in checks.items():
        print("ok    " if passed else "MISSED", description)
    return 0 if all(checks.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
