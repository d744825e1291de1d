"""What the bundled weights must find. No other test depends on them."""

import re
from functools import cache
from pathlib import Path

import pytest
import spacy
from cascade_helpers import STAGES, STORY, described
from markup import document
from plain_sentences import wrong_sentences
from spacy.tokens import Doc, Span

import spacy_discourse
from spacy_discourse.cascade.storage import bundled
from spacy_discourse.core.records import part_text
from spacy_discourse.core.relation import get_records
from spacy_discourse.core.relation_types import TYPES
from spacy_discourse.core.senses import at_level
from spacy_discourse.lang.lexicon import SENSES
from spacy_discourse.runner.parsing import parse_text

ROOT = Path(__file__).parents[1]
MODELS = Path(spacy_discourse.__file__).parent / "weights"
PARSERS = {
    "cascade-blank": ("blank:en", "discourse_parser"),
    "cascade-small": ("en_core_web_sm", "discourse_parser"),
    "neural": ("blank:en", "neural_discourse_parser"),
}
CASCADE_CASES = [
    ("[1 The match was called off] [c because] [2 the pitch was flooded].", "Explicit", "Contingency.Cause"),
    ("[c If] [2 it rains], [1 we will stay at home].", "Explicit", "Contingency.Condition"),
    ("[c Although] [2 she was tired], [1 she finished the race].", "Explicit", "Comparison.Concession"),
    (
        "[1 The plan looked cheap]. [2 It was], [c therefore], [2 very popular].",
        "Explicit",
        "Contingency.Cause",
    ),
    (
        "[c If] [2 the door is locked], [c then] [1 you should ring the bell].",
        "Explicit",
        "Contingency.Condition",
    ),
    ("[c Either] [1 we leave now], [c or] [2 we miss the train].", "Explicit", "Expansion.Disjunction"),
    ("[1 The fair is off], [c as] [2 the field is too muddy].", "Explicit", "Contingency.Cause"),
    (
        "[1 Some birds store food]. [2 Jays bury acorns to eat in winter], [c for instance].",
        "Explicit",
        "Expansion.Instantiation",
    ),
    ("[1 We will sail] [c even if] [2 it rains].", "Explicit", "Comparison.Concession"),
    ("[1 How did you start]?\n\n[2 I bought a small boat].", "Hypophora", "Hypophora"),
]


SIGNAL_CASES = [
    ("[1 The outage] [c was caused by] [2 an expired certificate].", "Phrasal", "Contingency.Cause"),
    ("[1 Heavy traffic] [c may have led to] [2 the delay].", "Phrasal", "Contingency.Cause"),
    ("[1 The school stayed shut] [c because of] [2 the storm].", "Phrasal", "Contingency.Cause"),
    ("[c Despite] [2 the noise], [1 the baby slept].", "Phrasal", "Comparison.Concession"),
    ("[1 The vet] [c said] that [2 the horse would recover].", "Attribution", "Attribution.Positive"),
    ('"[2 The roof is sound]," [c said] [1 the builder].', "Attribution", "Attribution.Positive"),
    (
        "[1 You may copy the work] [c if]: [2 (a) you keep this notice; and (b) you charge no fee].",
        "Explicit",
        "Contingency.Condition",
    ),
    (
        "[1 We may end the lease] [c if]:\n\n[2 (a) the rent is late;\n\n(b) the flat is sublet; or"
        "\n\n(c) you keep a pet].",
        "Explicit",
        "Contingency.Condition",
    ),
    ("[1 The disk filled up]. [c This caused] [2 the outage].", "AltLex", "Contingency.Cause"),
]
PURPOSES = [
    "[1 She moved to the coast] [2 to look after her father].",
    "[1 He went to the shop] [2 to buy some milk].",
    "[1 They built a wall] [2 to keep the sheep in].",
    "[1 We use a filter] [2 to remove noise from the signal].",
    "[2 To open the door], [1 press the button].",
    "[1 The council raised taxes] [2 to pay for the new school].",
    "[1 She left early] [2 to catch the train].",
]


NEURAL_CASES = [
    ("[1 The match was called off] [c because] [2 the pitch was flooded].", "Contingency.Cause"),
    ("[c If] [2 it rains tomorrow], [1 we will stay at home].", "Contingency.Condition"),
    ("[1 The plan was cheap]. [c However], [2 nobody voted for it].", "Comparison"),
    ("[1 Many birds migrate]. [c For example], [2 swallows fly to Africa].", "Expansion.Instantiation"),
    ("[1 She went to the library] [2 to borrow a book].", "Contingency.Purpose"),
]


@cache
def load(name):
    base, parser = PARSERS[name]
    nlp = spacy.load(base)
    nlp.add_pipe(parser)
    return nlp


@pytest.fixture(params=PARSERS)
def nlp(request):
    return load(request.param)


@pytest.fixture(params=["cascade-blank", "cascade-small"])
def cascade(request):
    return load(request.param)


def finds(cascade, marked, type, sense):
    gold = document(marked)
    wanted = gold.relations[0]
    found = [
        (r.type, at_level(r.sense, 2), r.connective, r.arg1, r.arg2) for r in get_records(cascade(gold.text))
    ]
    return (type, sense, wanted.connective, wanted.arg1, wanted.arg2) in found


@pytest.mark.parametrize(("marked", "type", "sense"), CASCADE_CASES + SIGNAL_CASES)
def test_finds(cascade, marked, type, sense):
    assert finds(cascade, marked, type, sense), described(cascade(document(marked).text))


@pytest.mark.parametrize(("marked", "type", "sense"), SIGNAL_CASES)
def test_the_neural_parser_finds_noun_causes_sources_and_lists(marked, type, sense):
    assert finds(load("neural"), marked, type, sense), described(load("neural")(document(marked).text))


@pytest.mark.parametrize("parser", ["discourse_parser", "neural_discourse_parser"])
def test_the_gum_scheme_has_neither_new_type(parser):
    text = "The leak was caused by corrosion, the operator said. We left because it rained."
    found = {}
    for scheme in (None, "gum"):
        nlp = spacy.blank("en")
        nlp.add_pipe(parser, config={"scheme": scheme})
        found[scheme] = {row[0] for row in described(nlp(text))}
    assert {"Phrasal", "Attribution", "Explicit"} <= found[None]
    assert found["gum"] & {"Phrasal", "Attribution", "Explicit"} == {"Explicit"}


@pytest.mark.parametrize(
    "text", ["The outage was not caused by the update.", "There is no evidence that the drug causes cancer."]
)
def test_a_denied_cause_gives_no_relation(nlp, text):
    assert described(nlp(text)) == []


def test_the_stages_and_any_batch_give_what_the_cascade_gives():
    texts = [STORY, *(document(marked).text for marked, _, _ in SIGNAL_CASES), "It was not due to ice."]
    stages = spacy.blank("en")
    for name in STAGES:
        stages.add_pipe(name)
    alone = [load("cascade-blank")(text)._.discourse_data for text in texts]
    for nlp in (stages, load("cascade-blank")):
        assert [doc._.discourse_data for doc in nlp.pipe(texts)] == alone


def test_the_cascades_gum_scheme_is_the_weights_of_release_0_1():
    sums = {syntax: entry["crc32"] for syntax, entry in bundled().scheme("gum").entries.items()}
    assert sums == {"dependency": 528143523, "ud": 271964087, "benepar": 3060091385, "none": 3601632112}


@pytest.mark.parametrize("base", ["blank:en", "en_core_web_sm"])
def test_in_the_cascades_gum_scheme_an_answer_runs_on(base):
    nlp = spacy.load(base)
    nlp.add_pipe("discourse_parser", config={"scheme": "gum"})
    marked = "[1 How did you start]?\n\n[2 I bought a small boat. It needed a lot of work]."
    assert finds(nlp, marked, "Hypophora", "Hypophora")


def test_the_cascades_gum_scheme_has_only_pdtbs_types():
    nlp = spacy.blank("en")
    nlp.add_pipe("discourse_parser", config={"scheme": "gum"})
    found = described(
        nlp("The vet said that the horse fell because of the mud. It rests because it is lame.")
    )
    assert {row[0] for row in found} <= {"Explicit", "Implicit", "EntRel"}
    assert ("because", "It rests", "it is lame") in [row[2:] for row in found]


@pytest.mark.parametrize("marked", PURPOSES)
def test_finds_an_implicit_purpose_inside_a_sentence(cascade, marked):
    assert finds(cascade, marked, "Implicit", "Contingency.Purpose")


def test_finds_an_implicit_relation_between_sentences(cascade):
    first, second = "The town has two museums", "The older one shows maps and ship models from the region"
    assert [relation[2:] for relation in described(cascade(f"{first}. {second}."))] == [("", first, second)]


def test_a_plain_altlex_is_trusted_as_a_connective_is(cascade):
    [found] = get_records(cascade("The kettle leaked. That is why the shelf was wet."))
    assert (found.type, found.sense) == ("AltLex", "Contingency.Cause.Result") and found.score > 0.4


def test_words_that_do_not_connect_clauses_are_no_connectives(cascade):
    assert described(cascade("Salt and pepper are as cheap as rice.")) == []


@pytest.mark.parametrize(("marked", "sense"), NEURAL_CASES)
def test_the_neural_parser_finds_just_the_plain_relation(marked, sense):
    gold = document(marked)
    [expected], [found] = gold.relations, get_records(load("neural")(gold.text))
    assert (found.type, found.position()) == (expected.type, expected.position())
    assert found.connective == expected.connective
    assert found.sense.startswith(sense)
    assert 0 < found.score < 1


@pytest.mark.parametrize("text", ["Because", "We left.", "The dog barked at the postman."])
def test_one_clause_has_no_relation(nlp, text):
    assert described(nlp(text)) == []


@pytest.mark.parametrize("opening", ["However,", "Therefore,", "That is why"])
def test_what_opens_a_text_looks_back_to_nothing(nlp, opening):
    found = described(nlp(f"{opening} the ferry stayed in port because the wind rose."))
    assert [row[2] for row in found if row[2]] == ["because"]


def test_classify_weighs_the_senses_of_arguments_without_a_connective(nlp):
    [purpose] = nlp.pipeline[-1][1].classify([("She went to the library", "to borrow a book")])
    assert next(iter(purpose)) == "Contingency.Purpose.Arg2-as-goal"


@pytest.mark.parametrize("recase", [str.upper, str.lower])
def test_connectives_are_found_in_any_case(nlp, recase):
    assert {"because", "however", "if"} <= {row[2].lower() for row in described(nlp(recase(STORY)))}


@pytest.mark.parametrize(
    "text",
    [
        "lol we left early because it was sooo cold 😀",
        "## Notes\n\n* We left (see https://example.org/x) because it rained\n* Nothing else",
    ],
)
def test_connectives_are_found_in_any_layout(nlp, text):
    assert "because" in [part_text(text, record.connective) for record in parse_text(nlp, text)]


def test_an_argument_keeps_its_brackets_and_symbols(nlp):
    [found] = described(nlp("Prices rose by 5% because the firm lost its supplier (a mill)."))
    assert found[3:] == ("Prices rose by 5%", "the firm lost its supplier (a mill)")


@pytest.mark.parametrize("syntax", ["ud", "benepar"])
def test_the_weights_for_other_syntax(syntax):
    nlp = load("cascade-blank")
    words = ["We", "left", "the", "park", "because", "it", "rained", "."]
    tags = ["PRP", "VBD", "DT", "NN", "IN", "PRP", "VBD", "."]
    deps = ["nsubj", "root", "det", "obj", "mark", "nsubj", "advcl", "punct"]
    parse = {"heads": [1, 1, 3, 1, 6, 6, 1, 1], "deps": deps} if syntax == "ud" else {}
    doc = Doc(nlp.vocab, words, tags=tags, **parse)
    if syntax == "benepar":
        phrases = "0 8 S, 0 1 NP, 1 7 VP, 2 4 NP, 4 7 SBAR, 5 7 S, 5 6 NP, 6 7 VP"
        spans = [Span(doc, int(a), int(b), label) for a, b, label in map(str.split, phrases.split(","))]
        doc._.discourse_trees = [[span.start_char, span.end_char, span.label_] for span in spans]
    assert described(nlp(doc)) == [
        ("Explicit", "Contingency.Cause.Reason", "because", "We left the park", "it rained")
    ]


@pytest.mark.parametrize("syntax", ["ud", "benepar"])
def test_phrasal_and_attribution_under_other_syntax(syntax):
    nlp = load("cascade-blank")
    words = ["Police", "said", "the", "fire", "was", "caused", "by", "a", "heater", "."]
    tags = ["NNS", "VBD", "DT", "NN", "VBD", "VBN", "IN", "DT", "NN", "."]
    deps = ["nsubj", "root", "det", "nsubj:pass", "aux:pass", "ccomp", "case", "det", "obl:agent", "punct"]
    parse = {"heads": [1, 1, 3, 5, 5, 1, 8, 8, 5, 1], "deps": deps} if syntax == "ud" else {}
    doc = Doc(nlp.vocab, words, tags=tags, **parse)
    if syntax == "benepar":
        phrases = "0 10 S, 0 1 NP, 1 9 VP, 2 9 SBAR, 2 9 S, 2 4 NP, 4 9 VP, 5 9 VP, 6 9 PP, 7 9 NP"
        spans = [Span(doc, int(a), int(b), label) for a, b, label in map(str.split, phrases.split(","))]
        doc._.discourse_trees = [[span.start_char, span.end_char, span.label_] for span in spans]
    assert described(nlp(doc)) == [
        ("Attribution", "Attribution.Positive", "said", "Police", "the fire was caused by a heater"),
        ("Phrasal", "Contingency.Cause.Reason", "was caused by", "the fire", "a heater"),
    ]


def manual_examples():
    """The type, sense and marked text of each example in the manual that has a connective."""
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        for line in page.read_text("utf-8").splitlines():
            cells = [cell.strip() for cell in line.strip("|> ").split("|")]
            marked = cells[-1]
            for pattern, key in ((r"\*\*(.+?)\*\*", "2"), (r"\*(.+?)\*", "1"), ("`(.+?)`", "c")):
                marked = re.sub(pattern, rf"[{key} \1]", marked)
            if all(f"[{key} " in marked for key in "12c") and not re.search(
                r"\w", re.sub(r"\[.*?\]", "", marked)
            ):
                sense = next((full for full in SENSES.values() if full.endswith(f".{cells[0]}")), None)
                usual = "Phrasal" if sense == SENSES["NegResult"] else "Explicit"
                yield cells[0] if cells[0] in TYPES else usual, sense, marked.replace(".]", "].")


def test_the_manual_has_examples():
    assert sum(sense is not None for _, sense, _ in manual_examples()) >= 20


@pytest.mark.parametrize(("type", "sense", "marked"), list(manual_examples()))
def test_the_manuals_examples_parse_as_it_says(cascade, type, sense, marked):
    gold = document(marked)
    [wanted] = gold.relations
    [found] = [r for r in get_records(cascade(gold.text)) if r.connective == wanted.connective]
    assert (found.type, found.sense, found.arg1, found.arg2) == (
        type,
        sense or found.sense,
        wanted.arg1,
        wanted.arg2,
    )


@pytest.mark.parametrize("split", ["dev", "test"])
def test_nine_in_ten_plain_sentences_that_training_never_saw_are_right(nlp, split):
    wrong, count = wrong_sentences(nlp, f"en-{split}")
    assert len(wrong) <= 0.1 * count, wrong


@pytest.mark.parametrize(("folder", "megabytes"), [("cascade", 20), ("neural", 40)])
def test_size(folder, megabytes):
    assert 0 < sum(path.stat().st_size for path in (MODELS / folder).iterdir()) < megabytes * 1e6
