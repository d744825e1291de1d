import numpy as np
import pytest

from spacy_discourse.cascade.linear.arrays import group_argmax, softmax
from spacy_discourse.cascade.linear.hashing import Atoms, Hasher, Lookup, hash_text, templates
from spacy_discourse.cascade.linear.learner import AdaGrad, Averaged, Learner
from spacy_discourse.cascade.linear.viterbi import ILLEGAL, viterbi
from spacy_discourse.core.probabilities import apply_curve, fit_curve

LEARNERS = [Learner(), Learner(perceptron=True)]
RANDOM = np.random.default_rng(0)
A, B = RANDOM.integers(2, size=(2, 200))
XOR = [["same" if a == b else "different"] for a, b in zip(A, B, strict=True)]


def atoms_of(words=None, **plain):
    return Atoms.join(plain) if words is None else Atoms.join(plain, words=words)


def predictions(weights, atoms):
    return [[weights.labels[best]] for best in weights.scores(atoms).argmax(axis=1)]


@pytest.mark.parametrize("optimizer", [Averaged(6, 3), AdaGrad(6, 3, rate=0.5, damping=1.0)])
def test_lazy_average_equals_the_naive_one(optimizer):
    random, history = np.random.default_rng(1), []
    for _ in range(50):
        rows = random.permutation(6)[: random.integers(0, 4)]
        optimizer.step(rows, random.normal(size=(len(rows), 3)).astype(np.float32))
        history.append(optimizer.weights.copy())
    np.testing.assert_allclose(optimizer.average(), np.mean(history, axis=0), atol=1e-4)


def test_adagrad_divides_by_the_root_of_the_squared_gradients():
    optimizer = AdaGrad(1, 1, rate=1.0, damping=0.0)
    for gradient in (3.0, 4.0):
        optimizer.step(np.array([0]), np.array([[gradient]], dtype=np.float32))
    assert optimizer.weights[0, 0] == pytest.approx(-(3 / 3 + 4 / 5))


def test_templates_are_split_by_commas_and_lines():
    assert templates("\n  # a comment\n  word, word  tag\n  words*\n") == ("word", "word tag", "words*")


def test_keys_depend_on_the_template_and_on_the_order_of_values():
    keys = Hasher(["a", "b", "a b"]).keys(atoms_of(a=np.array([1, 2, 1]), b=np.array([2, 1, 2])))
    assert len(set(keys[:, :2].ravel().tolist())) == 6
    assert keys[:, 0].tolist() == keys[:, 2].tolist()


@pytest.mark.parametrize("learner", LEARNERS)
def test_classifier_learns_a_conjunction(learner):
    weights = learner.classifier(("a", "b", "a b"), atoms_of(a=A, b=B), XOR)
    assert predictions(weights, atoms_of(a=A, b=B)) == XOR


@pytest.mark.parametrize("label_count", [2, 3, 9])
def test_scores_do_not_depend_on_the_batch_and_give_the_best_label(label_count):
    values = np.arange(5000) % label_count
    weights = Learner().classifier(("a",), atoms_of(a=values[:200] + 1), [[str(v)] for v in values[:200]])
    scores = weights.scores(atoms_of(a=values + 1))
    assert scores.shape == (5000, label_count)
    assert scores[-1].tolist() == weights.scores(atoms_of(a=values[-1:] + 1))[0].tolist()
    assert (
        weights.levels(atoms_of(a=values + 1)).argmax(axis=1).tolist()
        == scores.argmax(axis=1).tolist()
        == values.tolist()
    )


def test_maxent_probabilities_follow_the_counts():
    atoms = atoms_of(a=np.zeros(400, dtype=int))
    weights = Learner(l2=0.0, epochs=30).classifier(("a",), atoms, [["x"]] * 300 + [["y"]] * 100)
    assert softmax(weights.scores(atoms))[0] == pytest.approx([0.75, 0.25], abs=0.03)


def test_shares_of_labels_are_learned_as_they_are_given():
    atoms = atoms_of(a=np.repeat([1, 2], 200))
    gold = [{"x": 0.6, "y": 0.2}] * 200 + [["x", "z"], ["z"]] * 100
    weights = Learner(l2=0.0, epochs=30).classifier(("a",), atoms, gold)
    shared, either = softmax(weights.scores(atoms))[[0, -1]]
    assert shared == pytest.approx([0.75, 0.25, 0], abs=0.04)
    assert either[2] > 0.9


def test_a_bag_ignores_order_and_absent_members():
    rain, sun = hash_text("rain"), hash_text("sun")
    atoms = atoms_of(a=np.zeros(2, dtype=int), words=np.array([[rain, sun], [0, 0]]))
    weights = Learner().classifier(("a", "words*"), atoms, [["wet"], ["dry"]])
    assert predictions(weights, atoms_of(a=atoms["a"], words=np.array([[0, 0], [sun, rain]]))) == [
        ["dry"],
        ["wet"],
    ]


@pytest.mark.parametrize("learner", LEARNERS)
def test_ranker_picks_the_marked_candidate(learner):
    sizes, mark = np.array([2, 3, 1, 4]), np.array([0, 1, 1, 0, 0, 1, 0, 0, 1, 0])
    weights = learner.ranker(("mark",), atoms_of(mark=mark), sizes, mark == 1)
    assert group_argmax(weights.scores(atoms_of(mark=mark))[:, 0], sizes).tolist() == [1, 2, 5, 8]


@pytest.mark.parametrize("learner", LEARNERS)
def test_pointers_each_pick_their_own_candidate(learner):
    sizes, mark = np.array([2, 3, 4]), np.array([1, 2, 2, 0, 1, 0, 1, 0, 2])
    gold = np.array([[0, 1], [4, 2], [6, 8]])
    scores = learner.pointers(("mark",), ("one", "two"), atoms_of(mark=mark), sizes, gold).scores(
        atoms_of(mark=mark)
    )
    assert [group_argmax(column, sizes).tolist() for column in scores.T] == gold.T.tolist()


def test_a_lookup_fetches_layers_near_places():
    table = np.array([[0, 1, 2, 3, 0], [0, 7, 8, 9, 0]], dtype=np.uint32)
    atoms = Lookup(("word", "tag"), "prev=word at-1, tag+1=tag at+1")(table, at=np.array([1, 3]))
    assert (atoms["prev"].tolist(), atoms["tag+1"].tolist()) == ([0, 2], [8, 0])


def test_sequences_learn_what_only_label_bigrams_can_tell():
    lengths, gold = np.array([4, 5, 3]), np.array([0, 1, 0, 1, 0, 1, 0, 1, 0, 0, 1, 0])
    atoms, limits = atoms_of(same=np.zeros(12, dtype=int)), np.zeros((12, 3))
    limits[:, 2] = ILLEGAL
    weights = Learner().sequences(("same",), ("a", "b", "c"), atoms, lengths, gold, limits, np.zeros((4, 4)))
    assert viterbi(weights.scores(atoms) + limits, lengths, weights.transitions).tolist() == gold.tolist()


def test_a_seed_fixes_the_weights():
    first, again, other = (
        Learner(seed=seed).classifier(("a", "b", "a b"), atoms_of(a=A, b=B), XOR) for seed in (1, 1, 2)
    )
    assert (first.scale, first.values.tolist()) == (again.scale, again.values.tolist())
    assert first.scale != other.scale


def test_training_onward_adds_labels_and_keeps_what_it_knew():
    prior = Learner().classifier(("a",), atoms_of(a=np.array([1, 2])), [["one"], ["two"]])
    weights = Learner(prior=prior).classifier(("a",), atoms_of(a=np.array([3])), [["three"]])
    assert predictions(weights, atoms_of(a=np.array([1, 2, 3]))) == [["one"], ["two"], ["three"]]


def test_a_far_senior_prior_gives_way_less_and_still_learns_what_is_new():
    prior = Learner().classifier(
        ("a",), atoms_of(a=np.ones(400, dtype=int)), [["x"], ["x"], ["x"], ["y"]] * 100
    )
    atoms, gold = atoms_of(a=np.array([1, 2] * 1000)), [["y"]] * 2000
    near, far = (
        softmax(Learner(prior=prior, seniority=times).classifier(("a",), atoms, gold).scores(atoms))[:2, 1]
        for times in (5, 50)
    )
    assert 0.25 < far[0] < near[0] - 0.05
    assert far[1] == pytest.approx(near[1], abs=0.02) and far[1] > 0.9


def test_calibration_corrects_overconfidence():
    random = np.random.default_rng(2)
    claimed = random.uniform(0.05, 0.95, size=5000)
    truth = apply_curve(claimed, 0.5, -1.0)
    assert fit_curve(claimed, random.random(5000) < truth) == pytest.approx((0.5, -1.0), abs=0.1)
