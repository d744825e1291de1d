"""From relations to answers: roles, Parts as Tokens, and looking relations up."""

import gc
import weakref
from dataclasses import replace

import pytest
import spacy
from markup import document
from spacy.tokens import Doc, DocBin

from spacy_discourse import (
    DiscourseError,
    Record,
    Relation,
    copy_relations,
    read_corpus,
    to_doc,
    to_rows,
    write_corpus,
)
from spacy_discourse.core.relation import get_records, set_records

NLP = spacy.blank("en")
REASON = "Contingency.Cause.Reason"
PROBS = {REASON: 0.75, "EntRel": 0.125}


def parsed(*args, **kwargs):
    return to_doc(document(*args, **kwargs), NLP)


@pytest.mark.parametrize(
    ("sense", "arg1", "arg2"),
    [
        ("Contingency.Cause.Reason", "effect", "cause"),
        ("Contingency.Cause+Belief.Result+Belief", "cause", "effect"),
        ("Contingency.Condition.Arg1-as-cond", "condition", "consequence"),
        ("Contingency.Condition.Arg2-as-cond", "consequence", "condition"),
        ("Contingency.Negative-condition.Arg2-as-negCond", "consequence", "negative_condition"),
        ("Contingency.Purpose.Arg1-as-goal", "goal", "action"),
        ("Expansion.Manner.Arg2-as-manner", "action", "manner"),
        ("Temporal.Asynchronous.Precedence", "earlier", "later"),
        ("Temporal.Asynchronous.Succession", "later", "earlier"),
        ("Comparison.Concession.Arg1-as-denier", "denial", "expectation"),
        ("Comparison.Concession+SpeechAct.Arg2-as-denier+SpeechAct", "expectation", "denial"),
        ("Expansion.Instantiation.Arg2-as-instance", "general", "instance"),
        ("Expansion.Level-of-detail.Arg1-as-detail", "detail", "general"),
        ("Expansion.Exception.Arg1-as-excpt", "exception", "general"),
        ("Expansion.Exception.Arg2-as-except", "general", "exception"),
        ("Expansion.Substitution.Arg1-as-subst", "chosen", "rejected"),
        ("Expansion.Alternative.Chosen alternative", "rejected", "chosen"),
        ("Hypophora", "question", "answer"),
        ("Contingency.Cause.NegResult", "cause", "prevented"),
        ("Attribution.Negative", "source", "content"),
    ],
)
def test_roles(sense, arg1, arg2):
    [relation] = parsed("[2 Two], [1 one].", sense)._.discourse_relations
    assert {role: part.text for role, part in relation.roles.items()} == {arg1: "one", arg2: "Two"}


@pytest.mark.parametrize("sense", ["Expansion.Conjunction", "Contingency.Cause", "EntRel", "Grund", None])
def test_a_sense_without_direction_has_no_roles(sense):
    doc = NLP("One two")
    assert Relation("Implicit", sense, arg1=doc[:1], arg2=doc[1:]).roles == {}


def test_a_part_is_a_sequence_of_tokens():
    doc = parsed("[1 The dog], [c as] [2 it was wet], [1 stayed out].")
    part = doc._.discourse_relations[0].arg1
    assert [token.text for token in part] == ["The", "dog", "stayed", "out"]
    assert (len(part), part[2], part[-1], part[1:3]) == (4, doc[8], doc[9], [doc[1], doc[8]])
    assert [token for token in doc if token in part] == list(part)
    assert NLP(doc.text)[0] not in part and "The" not in part
    with pytest.raises(IndexError):
        part[4]
    assert not Relation("EntRel").arg1


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[1 Is Friday free?][2 We can meet then].", ["", "Is Friday free?We", "can meet then"]),
        ("[1 Is it on?][2 Everyone asks].", ["", "Is it", "on?Everyone asks"]),
        ("[1 Go?][2 Everyone asks].", ["", "Go?Everyone", "asks"]),
        ("[1 We left?][c so] [2 they did].", ["so", "We left?", "they did"]),
    ],
)
def test_a_token_that_two_parts_cut_goes_to_one(marked, expected):
    doc = parsed(marked)
    [relation] = doc._.discourse_relations
    assert [relation.connective.text, relation.arg1.text, relation.arg2.text] == expected
    assert get_records(doc) == document(marked).relations


def test_parts_that_overlap_in_the_text_keep_their_tokens():
    doc = NLP("It rained. That is why we left.")
    given = Relation("AltLex", connective=doc[3:6], arg1=doc[:2], arg2=doc[3:8])
    doc._.discourse_relations = [given]
    assert doc._.discourse_relations == [given]


def test_lookup_gives_the_relations_with_a_part_that_touches_the_place():
    doc = NLP("We left because it rained, so Ann was cross. Fine.")
    assert doc[0]._.discourse_relations is None and doc[:2]._.discourse_relations is None
    doc._.discourse_relations = relations = [
        Relation("Explicit", connective=doc[2:3], arg1=doc[:2], arg2=doc[3:5]),
        Relation("Explicit", connective=doc[6:7], arg1=[doc[:1], doc[3:5]], arg2=doc[7:10]),
    ]

    def touching(tokens):
        return [
            r for r in relations if any(t in part for t in tokens for part in (r.connective, r.arg1, r.arg2))
        ]

    for start in range(len(doc)):
        assert doc[start]._.discourse_relations == touching([doc[start]])
        for end in range(start, len(doc) + 1):
            assert doc[start:end]._.discourse_relations == touching(doc[start:end])


def test_lookup_follows_changes_and_stores_nothing_on_the_doc():
    doc = parsed("[1 We left] [c because] [2 it rained].")
    saved = doc.to_bytes()
    assert doc[0]._.discourse_relations[0].arg1.text == "We left"
    assert doc.to_bytes() == saved
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert list(doc[1]._.discourse_relations[0].connective) == [doc[1]]
    doc._.discourse_relations = [Relation("EntRel", arg1=doc[1:2], arg2=doc[2:3])]
    assert doc[0]._.discourse_relations == []
    alive = weakref.ref(doc)
    del doc, retokenizer
    gc.collect()
    assert alive() is None


def test_looking_up_every_token_reads_each_record_once():
    class Counted(list):
        reads = 0

        def __iter__(self):
            self.reads += 1
            return super().__iter__()

    doc = NLP("a b " * 200)
    set_records(doc, [Record("EntRel", arg1=((n, n + 1),), arg2=((n + 2, n + 3),)) for n in range(0, 800, 4)])
    doc._.discourse_data = stored = Counted(doc._.discourse_data)
    assert [len(token._.discourse_relations) for token in doc] == [1] * 400
    assert stored.reads == 1


def test_probabilities_survive_docs_and_files_and_are_stored_only_when_present(tmp_path):
    gold = document("[1 We left] [c because] [2 it rained].")
    doc = to_doc(gold, NLP)
    [relation] = doc._.discourse_relations
    assert relation.probabilities is None and "probabilities" not in doc._.discourse_data[0]
    relation.probabilities = dict(reversed(PROBS.items()))
    doc._.discourse_relations = [relation]
    [from_bin] = DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(NLP.vocab)
    for copy in (from_bin, Doc(NLP.vocab).from_bytes(doc.to_bytes())):
        assert list(copy._.discourse_relations[0].probabilities.items()) == list(PROBS.items())
    both = [gold, replace(gold, id="system", relations=get_records(doc))]
    assert len({*both[0].relations, *both[1].relations}) == 2
    write_corpus(both, tmp_path / "both.jsonl", "jsonl")
    assert read_corpus(tmp_path / "both.jsonl") == both
    assert (tmp_path / "both.jsonl").read_text().count("probabilities") == 1


@pytest.mark.parametrize("probs", ["[0.5]", '{"EntRel": 2}', '{"EntRel": "0.5"}', '{"EntRel": NaN}'])
def test_bad_probabilities_in_a_file_are_named(probs, tmp_path):
    line = f'{{"id": 1, "text": "Hi", "relations": [{{"type": "EntRel", "probabilities": {probs}}}]}}'
    (tmp_path / "bad.jsonl").write_text(line)
    with pytest.raises(DiscourseError, match="line 1: probabilities are like"):
        read_corpus(tmp_path / "bad.jsonl")


def reported():
    """A cause inside a quotation inside a report, and a cause that the text states itself."""
    doc = NLP("Fog lay. Ann wrote that the leak was caused by rust, Bo said. We left because it smelt.")
    doc._.discourse_relations = [
        Relation("Attribution", "Attribution.Positive", connective=doc[4:5], arg1=doc[3:4], arg2=doc[6:15]),
        Relation("Phrasal", REASON, connective=doc[8:11], arg1=doc[6:8], arg2=doc[11:12]),
        Relation(
            "Attribution", "Attribution.Positive", connective=doc[14:15], arg1=doc[13:14], arg2=doc[6:12]
        ),
        Relation("Explicit", REASON, connective=doc[18:19], arg1=doc[16:18], arg2=doc[19:21]),
    ]
    return doc


def texts(doc):
    return [
        (r.type, r.senses, r.connective.text, r.arg1.text, r.arg2.text) for r in doc._.discourse_relations
    ]


def test_the_attribution_is_the_innermost_and_the_rows_agree():
    doc = reported()
    wrote, rust, said, smelt = doc._.discourse_relations
    assert [r.attribution for r in (wrote, rust, said, smelt)] == [None, said, wrote, None]
    assert [row["attributed_to"] for row in to_rows(doc)] == [None, "Bo", "Ann", None]
    assert doc[11]._.discourse_relations[1].attribution.roles["source"].text == "Bo"
    rust.connective = doc[18:19]
    assert rust.attribution is None


def test_a_relation_is_not_its_own_attribution_and_needs_no_stored_ones():
    [relation] = parsed("[1 Ann]: [2 it rained]", "Attribution.Positive", "Attribution")._.discourse_relations
    assert relation.attribution is None
    assert Relation("EntRel").attribution is None
    assert Relation("EntRel", arg2=NLP("Never parsed")[:]).attribution is None


def test_a_part_has_the_offsets_root_and_entities_of_a_span():
    doc = Doc(
        NLP.vocab,
        words=["Ann", "as", "Bo", "came", "left", "New", "York"],
        heads=[4, 3, 3, 4, 4, 6, 4],
        deps=["nsubj", "mark", "nsubj", "advcl", "ROOT", "compound", "dobj"],
        ents=["B-PERSON", "O", "B-PERSON", "O", "O", "B-GPE", "I-GPE"],
    )
    relation = Relation("Implicit", arg1=[doc[4:6], doc[:1]], arg2=doc[2:4])
    parts = (relation.arg1, relation.arg2, doc[2:4], relation.connective)
    assert [(p.start_char, p.end_char, p.root, list(p.ents)) for p in parts] == [
        (0, 23, doc[4], [doc.ents[0]]),
        *[(7, 14, doc[3], [doc.ents[1]])] * 2,
        (None, None, None, []),
    ]


def test_the_rows_of_a_span_are_those_of_its_doc_that_lie_inside_it():
    doc = reported()
    rows = to_rows(doc)
    assert to_rows(doc[6:12]) == [rows[1]]
    assert to_rows(doc[6:11]) == to_rows(doc[:0]) == []
    assert to_rows([doc[:3], (doc[3:16], "b"), doc[16:]]) == [
        *(row | {"id": "b"} for row in rows[:3]),
        rows[3] | {"id": 2},
    ]


def test_relations_are_kept_through_as_doc():
    doc = reported()
    assert texts(copy_relations(doc[6:15], doc[6:15].as_doc())) == texts(doc)[1:3]
    assert texts(copy_relations(doc[:3], doc[:3].as_doc())) == []
    assert len(texts(doc)) == 4


@pytest.mark.parametrize("ensure_whitespace", [True, False])
def test_relations_are_kept_through_from_docs(ensure_whitespace):
    docs = [reported(), parsed(""), parsed("  😀 [1 It froze], [c so] [2 we fell].\r\n"), reported()]
    whole = Doc.from_docs(docs, ensure_whitespace, exclude=["user_data"])
    assert texts(copy_relations(docs, whole)) == [relation for doc in docs for relation in texts(doc)]
    assert whole._.discourse_relations[-1].arg2.end_char == len(whole.text) - 1


def test_relations_are_not_copied_to_another_text():
    doc = reported()
    for source, target, cause in [
        (doc[3:], doc.copy(), "does not have the text of source 0"),
        (doc[:3], doc.copy(), "goes on after its sources"),
        (NLP(doc.text), doc.copy(), "never parsed"),
        (doc.text, doc.copy(), "from Docs or Spans"),
        (doc, doc[:], "to a Doc"),
    ]:
        with pytest.raises(DiscourseError, match=cause):
            copy_relations(source, target)
