"""The neural parser's CPU time as a ratio to en_core_web_sm's, and its peak memory.

OMP_NUM_THREADS=1 python benchmarks/neural.py CORPUS [--split dev]
"""

import argparse
import resource
import sys
import time
from pathlib import Path

import spacy
from spacy.language import Language

from spacy_discourse.formats import read_corpus

MOST_TIME = 1.5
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
    args = parser.parse_args()
    texts = [document.text for document in read_corpus(args.corpus, split=args.split)]

    neural = spacy.blank("en")
    neural.add_pipe("neural_discourse_parser")
    cpu_seconds(neural, texts)
    megabytes = peak_megabytes()  # Before the other pipeline adds its own.
    baseline = spacy.load("en_core_web_sm")
    for _ in baseline.tokenizer.pipe(texts):  # Both tokenizers now have a warm cache.
        pass

    # Taking turns gives both the same share of whatever else the machine is doing.
    ours = theirs = 0.0
    for start in range(0, len(texts), BATCH):
        ours += cpu_seconds(neural, texts[start : start + BATCH])
        theirs += cpu_seconds(baseline, texts[start : start + BATCH])
    tokens = sum(len(neural.make_doc(text)) for text in texts)
    print(f"neural_discourse_parser  {tokens / ours:,.0f} tokens a CPU second")
    print(f"en_core_web_sm           {tokens / theirs:,.0f} tokens a CPU second")
    print(f"time ratio               {ours / theirs:.2f} (target: at most {MOST_TIME})")
    print(f"peak memory              {megabytes:.0f} MB (target: under {MOST_MEGABYTES})")
    return int(ours / theirs > MOST_TIME or megabytes >= MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
