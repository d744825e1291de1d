"""The cascade's cost, as ratios within one run on one thread.

python benchmarks/cascade.py CORPUS [--split dev] [--train]
"""

import argparse
import gc
import os
import time
import tracemalloc

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"

import spacy  # noqa: E402

from spacy_discourse.io.corpus import read_corpus  # noqa: E402

SENTENCE = "The match was called off because the pitch was flooded."
# Its connective has several senses, so the sense classifier runs too.
HARDER_SENTENCE = "The match was called off when the pitch was flooded."
ROUNDS = 3


def cpu_time(work, rounds=ROUNDS):
    """The least of several rounds, since other programs can only add to it."""
    times = []
    for _ in range(rounds):
        gc.collect()
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def peak_megabytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def report(name, value, limit, unit=""):
    verdict = "" if limit is None else f"  (at most {limit:g}: {'met' if value <= limit else 'MISSED'})"
    print(f"{name:<58}{value:8.2f} {unit}{verdict}")
    return limit is None or value <= limit


def loading(nlp):
    """From `add_pipe` to the first result, imports included."""
    doc = nlp(SENTENCE)
    seconds = cpu_time(lambda: nlp.add_pipe("discourse_parser")(doc), rounds=1)
    return nlp.remove_pipe("discourse_parser")[1], seconds


def memory_of_weights(nlp):
    from spacy_discourse.cascade import storage

    doc = nlp(SENTENCE)
    storage.bundled.cache_clear()
    storage._unpack.cache_clear()
    return peak_megabytes(lambda: nlp.create_pipe("discourse_parser")(doc))


def share_for_one(reference, parser, doc):
    """In turns with the reference, so that a busy machine slows both alike."""
    sides = (lambda: [parser(doc) for _ in range(20)]), (lambda: [reference(doc.text) for _ in range(20)])
    own, other = zip(*([cpu_time(side, rounds=1) for side in sides] for _ in range(7)), strict=True)
    return 100 * min(own) / min(other)


def measure(name, nlp, texts, reference, reference_seconds):
    print(f"\nafter {name}")
    parser, load_seconds = loading(nlp)
    docs, sentence = list(nlp.pipe(texts)), nlp(SENTENCE)
    first = cpu_time(lambda: list(parser.pipe(docs)), rounds=1)
    piped = cpu_time(lambda: list(parser.pipe(docs)))
    singly = cpu_time(lambda: [parser(doc) for doc in docs])
    latency = cpu_time(lambda: [parser(sentence) for _ in range(100)]) / 100
    shares = [share_for_one(reference, parser, nlp(text)) for text in (SENTENCE, HARDER_SENTENCE)]
    short = spacy.tokens.Doc.from_docs(docs[:10], exclude=["tensor", "user_data"])
    long = spacy.tokens.Doc.from_docs([short] * 10, exclude=["tensor", "user_data"])
    growth = cpu_time(lambda: parser(long)) / cpu_time(lambda: parser(short))
    memory_growth = peak_megabytes(lambda: parser(long)) / peak_megabytes(lambda: parser(short))
    return [
        report("loading", load_seconds, 0.3, "s"),
        report("loading", memory_of_weights(nlp), 150, "MB"),
        report("nlp.pipe, first pass, share of en_core_web_sm", 100 * first / reference_seconds, 10, "%"),
        report("nlp.pipe, share of en_core_web_sm", 100 * piped / reference_seconds, 5, "%"),
        report("one Doc at a time, share of en_core_web_sm", 100 * singly / reference_seconds, None, "%"),
        report("nlp.pipe", sum(map(len, docs)) / piped / 1000, None, "thousand tokens/s"),
        report("one short sentence", 1000 * latency, None, "ms"),
        report("one short sentence, share of en_core_web_sm", shares[0], 40, "%"),
        report("the same with an ambiguous connective", shares[1], None, "%"),
        report("ten times the length, time", growth, 12, "times"),
        report("ten times the length, memory", memory_growth, 12, "times"),
    ]


def training(nlp, corpus):
    from spacy_discourse.cascade.settings import CascadeSettings
    from spacy_discourse.cascade.training.corpus import corpus_docs
    from spacy_discourse.cascade.training.trainer import Training

    print(f"\ntraining on {len(corpus)} documents, parsing aside")
    runs = [
        Training(corpus_docs(corpus, s, nlp), corpus, s, CascadeSettings(), "en")
        for s in ("dependency", "none")
    ]
    return [report(run.model.syntax, cpu_time(run.run, rounds=1), 300, "s") for run in runs]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--split", default="dev")
    parser.add_argument("--train", action="store_true", help="also time training on the train split")
    args = parser.parse_args()
    texts = [document.text for document in read_corpus(args.corpus, split=args.split)]
    reference = spacy.load("en_core_web_sm")
    seconds = cpu_time(lambda: list(reference.pipe(texts, batch_size=8)), rounds=2)
    report("en_core_web_sm", seconds, None, "s")
    report("en_core_web_sm, one short sentence", 1000 * cpu_time(lambda: reference(SENTENCE), 20), None, "ms")
    met = measure("en_core_web_sm", reference, texts, reference, seconds)
    met += measure("blank:en", spacy.blank("en"), texts, reference, seconds)
    if args.train:
        met += training(reference, read_corpus(args.corpus, split="train"))
    raise SystemExit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
