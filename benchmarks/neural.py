"""The neural parser's CPU time as a ratio to en_core_web_sm's, and its peak memory.

OMP_NUM_THREADS=1 python benchmarks/neural.py CORPUS [--split dev] [--against FOLDER]

--against takes version-1 weights, such as `spacy_discourse/models/neural` of commit ea66928.
"""

import argparse
import resource
import sys
import time
from pathlib import Path

import spacy
from spacy.language import Language

from spacy_discourse.io.corpus import read_corpus

MOST_TIME = 1.5
MOST_OF_VERSION_1 = 0.8
MOST_MEGABYTES = 1000
BATCH = 5


def cpu_seconds(nlp: Language, texts: list[str]) -> float:
    start = time.process_time()
    for _ in nlp.pipe(texts):
        pass
    return time.process_time() - start


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--split")
    parser.add_argument("--against", metavar="FOLDER")
    args = parser.parse_args()
    texts = [document.text for document in read_corpus(args.corpus, split=args.split)]

    neural = spacy.blank("en")
    neural.add_pipe("neural_discourse_parser")
    cpu_seconds(neural, texts)
    megabytes = peak_megabytes()  # Before the other pipeline adds its own.
    baseline = spacy.load("en_core_web_sm")
    for _ in baseline.tokenizer.pipe(texts):  # Both tokenizers now have a warm cache.
        pass

    pipelines = {"neural_discourse_parser": neural, "en_core_web_sm": baseline}
    if args.against:
        pipelines["version 1"] = earlier = spacy.blank("en")
        earlier.add_pipe("neural_discourse_parser", config={"model": args.against})
        cpu_seconds(earlier, texts)

    # Taking turns gives each the same share of whatever else the machine is doing.
    seconds = dict.fromkeys(pipelines, 0.0)
    for start in range(0, len(texts), BATCH):
        for name, nlp in pipelines.items():
            seconds[name] += cpu_seconds(nlp, texts[start : start + BATCH])
    tokens = sum(len(neural.make_doc(text)) for text in texts)
    for name, spent in seconds.items():
        print(f"{name:24} {tokens / spent:,.0f} tokens a CPU second")
    is_missed = megabytes >= MOST_MEGABYTES
    for name, most in {"en_core_web_sm": MOST_TIME, "version 1": MOST_OF_VERSION_1}.items():
        if name in seconds:
            ratio = seconds["neural_discourse_parser"] / seconds[name]
            print(f"{'ratio to ' + name:24} {ratio:.2f} (target: at most {most})")
            is_missed |= ratio > most
    print(f"peak memory              {megabytes:.0f} MB (target: under {MOST_MEGABYTES})")
    return int(is_missed)


if __name__ == "__main__":
    sys.exit(main())
