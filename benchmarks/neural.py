"""The neural parser's CPU time as a ratio to en_core_web_sm's, its gain from threads, and its peak memory.

OMP_NUM_THREADS=1 python benchmarks/neural.py CORPUS [--split dev] [--against FOLDER]

--against takes other weights, which the bundled ones must not be slower than.
"""

import argparse
import resource
import sys
import time
from pathlib import Path

import spacy
from spacy.language import Language

from spacy_discourse.io.corpus import read_corpus

MOST_TIME_WITH_VNNI, MOST_TIME_WITHOUT = 0.9, 1.8
SENTENCE = "The match was called off because the pitch was flooded."
MOST_MEGABYTES = 1000
BATCH = 5


def cpu_seconds(nlp: Language, texts: list[str]) -> float:
    start = time.process_time()
    for _ in nlp.pipe(texts):
        pass
    return time.process_time() - start


def one_sentence(pipelines: dict[str, Language], calls: int = 200) -> dict[str, float]:
    """Each pipeline's CPU seconds for one call."""
    seconds = dict.fromkeys(pipelines, 0.0)
    for _ in range(calls):
        for name, nlp in pipelines.items():
            start = time.process_time()
            nlp(SENTENCE)
            seconds[name] += (time.process_time() - start) / calls
    return seconds


def wall_seconds(threads: int, texts: list[str]) -> float:
    nlp = spacy.blank("en")
    nlp.add_pipe("neural_discourse_parser", config={"threads": threads})
    nlp(SENTENCE)
    start = time.perf_counter()
    cpu_seconds(nlp, texts)
    return time.perf_counter() - start


def has_vnni() -> bool:
    """Fast int8 instructions. Only Linux is asked."""
    info = Path("/proc/cpuinfo")
    return info.exists() and "vnni" in info.read_text()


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
        pipelines["other weights"] = earlier = spacy.blank("en")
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
    most_time = MOST_TIME_WITH_VNNI if has_vnni() else MOST_TIME_WITHOUT
    is_missed = megabytes >= MOST_MEGABYTES
    for name, most in {"en_core_web_sm": most_time, "other weights": 1.0}.items():
        if name in seconds:
            ratio = seconds["neural_discourse_parser"] / seconds[name]
            print(f"{'ratio to ' + name:24} {ratio:.2f} (target: at most {most})")
            is_missed |= ratio > most
    short = one_sentence(pipelines)
    ours, theirs = short["neural_discourse_parser"], short["en_core_web_sm"]
    print(f"one short sentence       {1000 * ours:.1f} ms, {ours / theirs:.2f} of en_core_web_sm")
    gain = wall_seconds(1, texts[: 2 * BATCH]) / wall_seconds(2, texts[: 2 * BATCH])
    print(f"two threads              {gain:.2f} times as fast, by the clock")
    print(f"peak memory              {megabytes:.0f} MB (target: under {MOST_MEGABYTES})")
    return int(is_missed)


if __name__ == "__main__":
    sys.exit(main())
