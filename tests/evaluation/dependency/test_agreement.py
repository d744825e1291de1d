"""Random parses of randomly split texts, scored by us and by the tools whose conventions we follow."""

import random
from itertools import pairwise

import pytest
from spacy.pipeline.dep_parser import parser_score
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from udtools.udeval import evaluate, load_conllu_file

from spacy_discourse.evaluation.dependency import score_examples, score_files

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def cut(sequence, rng, chance):
    cuts = [position for position in range(1, len(sequence)) if rng.random() < chance]
    return [sequence[start:end] for start, end in pairwise([0, *cuts, len(sequence)])]


def random_conllu(text, rng):
    def choose(usual, *others):
        return usual if rng.random() < 0.8 else rng.choice(others)

    lines = []
    for sentence in cut(cut(text, rng, 0.8), rng, 0.25):
        count = 0
        for token in sentence:
            words = choose([token], [rng.choice("abA") for _ in range(rng.randint(2, 3))])
            if len(words) > 1:
                lines.append(f"{count + 1}-{count + len(words)}\t{token}" + "\t_" * 8)
            for word in words:
                tags = choose("x", "y", "_"), choose("X", "Y"), choose("x", "y")
                features = choose("Case=Nom|Number=Sing", "Number=Sing|Case=Nom|Style=Arch", "_")
                arc = (
                    (rng.choice([1, count]), choose("obj", "obj:a", "det", "cc", "punct"))
                    if count
                    else (0, "root")
                )
                count += 1
                lines.append("\t".join(map(str, [count, word, *tags, features, *arc, "_", "_"])))
        lines.append("")
    return ("\n".join(lines) + "\n").encode()


@pytest.mark.parametrize("seed", range(10))
def test_ud_counts_equal_udtools(write, seed):
    rng = random.Random(seed)
    text = "".join(rng.choices("ab", k=1500))
    paths = [write(name, random_conllu(text, rng)) for name in ("gold.conllu", "system.conllu")]
    official = evaluate(*map(load_conllu_file, paths))
    tallies = score_files(*paths, convention="ud").tallies
    for name in official.keys() - {"ELAS", "EULAS"}:
        counts = official[name]
        expected = {"right": counts.correct, "gold": counts.gold_total, "system": counts.system_total}
        assert counts.correct and tallies[name].totals() == expected, name


def random_doc(vocab, chunks, rng, labels):
    """Chunks of letters are cut into words, and line breaks are tokens."""
    words = [word for chunk in chunks for word in cut(rng.choice([chunk, chunk.upper()]), rng, 0.6)]
    heads = []
    for sentence in cut(range(len(words)), rng, 0.2):
        heads += [sentence[0], *(rng.choice([sentence[0], word - 1]) for word in sentence[1:])]
    deps = ["ROOT" if head == word else rng.choice(labels) for word, head in enumerate(heads)]
    return Doc(vocab, words, [False] * len(words), heads=heads, deps=deps)


def random_example(vocab, rng, gold_labels):
    chunks = rng.choices(["a", "ab", "bab", "\n"], k=rng.randint(1, 20))
    predicted = random_doc(vocab, chunks, rng, ["obj", "OBJ", "obj:a", "punct"])
    return Example(predicted, random_doc(vocab, chunks, rng, gold_labels))


def assert_equal_to_spacy(examples):
    official, ours = parser_score(examples), score_examples(examples, convention="spacy")
    assert (ours["LAS"], ours["UAS"]) == pytest.approx((official["dep_las"], official["dep_uas"]), abs=1e-12)


@pytest.mark.parametrize("seed", range(10))
def test_spacy_scores_equal_the_parsers(seed):
    rng, vocab = random.Random(seed), Vocab()
    assert_equal_to_spacy([random_example(vocab, rng, ["obj", "obj", "P"]) for _ in range(30)])


def test_spacy_scores_equal_the_parsers_on_a_partly_annotated_doc():
    # One Doc at a time: spaCy goes on to skip the unannotated positions in every later Doc too.
    rng, vocab = random.Random(0), Vocab()
    for example in (random_example(vocab, rng, ["obj", "obj", ""]) for _ in range(100)):
        if any(token.dep_ and token.text.strip() for token in example.reference):
            assert_equal_to_spacy([example])
