import io
import json
import multiprocessing
import pickle
import shutil
import subprocess
import sys
import zlib

import numpy as np
import pytest
import spacy
from cascade_helpers import FROZEN, STAGES, STORY, described, with_parser
from spacy.tokens import Doc, DocBin

from spacy_discourse import DiscourseError, Record, Relation
from spacy_discourse.cascade.storage import CascadeWeights
from spacy_discourse.core.relation import get_records

COPIES = {
    "DocBin": lambda doc: next(
        DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(doc.vocab)
    ),
    "to_bytes": lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
    "to_json": lambda doc: Doc(doc.vocab).from_json(
        json.loads(json.dumps(doc.to_json(underscore=["discourse_data"])))
    ),
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
}


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_relations_survive(blank, copy):
    doc = blank(STORY)
    assert copy(doc)._.discourse_relations == doc._.discourse_relations != []


@pytest.mark.parametrize("merger", ["merge_entities", "merge_noun_chunks"])
@pytest.mark.parametrize("is_before", [True, False])
def test_arguments_survive_merged_tokens(small, merger, is_before):
    doc = small("New York City closed the old bridge because the Hudson River was rising.")
    length, doc = len(doc), small.create_pipe(merger)(doc)
    doc = small.get_pipe("discourse_parser")(doc) if is_before else doc
    assert len(doc) < length
    assert [r[3:] for r in described(doc)] == [
        ("New York City closed the old bridge", "the Hudson River was rising")
    ]


def test_gold_relations_are_built_from_spans(blank):
    doc = blank.make_doc("We, as it rained, left.")
    assert doc._.discourse_relations is None
    doc._.discourse_relations = [
        Relation("Explicit", senses=["A", "B"], connective=doc[2:3], arg1=[doc[6:7], doc[:1]], arg2=doc[3:5])
    ]
    assert described(doc) == [("Explicit", "A", "as", "We … left", "it rained")]
    assert doc._.discourse_relations[0].score is None


def test_relations_from_a_newer_release_are_refused(blank):
    doc = blank(STORY)
    doc._.discourse_data[0]["version"] = 2
    with pytest.raises(DiscourseError, match="newer"):
        described(doc)


@pytest.mark.parametrize("components", [["discourse_parser"], STAGES], ids=["parser", "stages"])
def test_a_pipeline_survives_without_its_model_folder(tmp_path, blank, components):
    shutil.copytree(FROZEN, tmp_path / "weights")
    nlp = spacy.blank("en")
    for name in components:
        nlp.add_pipe(name, config={"model": str(tmp_path / "weights")})
    nlp.to_disk(tmp_path / "pipeline")
    shutil.rmtree(tmp_path / "weights")
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in (spacy.load(tmp_path / "pipeline"), from_bytes, pickle.loads(pickle.dumps(nlp))):
        assert copy(STORY)._.discourse_data == blank(STORY)._.discourse_data


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes(blank, texts, method, monkeypatch):
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context(method))
    in_workers = [doc._.discourse_relations for doc in blank.pipe(texts, n_process=2, batch_size=4)]
    assert in_workers == [doc._.discourse_relations for doc in blank.pipe(texts)]


def test_a_second_scheme_is_chosen_by_name_and_survives_saving(tmp_path, blank):
    other = FROZEN.parent / "version1" / "default"
    CascadeWeights.from_folder(FROZEN).with_gum_scheme(CascadeWeights.from_folder(other)).save(
        tmp_path / "both"
    )
    expected = {None: blank(STORY), "gum": with_parser(spacy.blank("en"), model=str(other))(STORY)}
    assert expected[None]._.discourse_data != expected["gum"]._.discourse_data
    for scheme, doc in expected.items():
        with_parser(spacy.blank("en"), model=str(tmp_path / "both"), scheme=scheme).to_disk(tmp_path / "nlp")
        assert spacy.load(tmp_path / "nlp")(STORY)._.discourse_data == doc._.discourse_data


def test_weights_of_feature_version_3_find_what_they_found_then(blank):
    then = list(map(Record.from_data, json.loads((FROZEN / "story.json").read_text())))
    now = get_records(blank(STORY))
    assert [(r.senses, r.connective, r.position()) for r in now] == [
        (r.senses, r.connective, r.position()) for r in then
    ]
    assert [r.score for r in now] == pytest.approx([r.score for r in then], abs=1e-3)


def test_weights_with_one_scheme_refuse_another():
    with pytest.raises(DiscourseError, match=r"no scheme 'gum'.*'default'"):
        with_parser(spacy.blank("en"), scheme="gum")(STORY)


def change_meta(folder, **changes):
    meta = json.loads((folder / "meta.json").read_text())
    (folder / "meta.json").write_text(json.dumps({**meta, **changes}))


def plant_pickle(folder):
    buffer = io.BytesIO()
    np.savez(buffer, header=np.array([{"an": "object"}], dtype=object))
    (folder / "none.npz").write_bytes(buffer.getvalue())
    change_meta(folder, syntax={"none": {"crc32": zlib.crc32(buffer.getvalue()), "labels": [], "types": []}})


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda folder: (folder / "none.npz").write_bytes(b"PK"), r"none\.npz: the weights are damaged"),
        (lambda folder: (folder / "dependency.npz").unlink(), r"dependency\.npz: .*missing"),
        (lambda folder: (folder / "meta.json").write_text("{"), r"meta\.json: the weights are damaged"),
        (lambda folder: (folder / "meta.json").unlink(), r"meta\.json is missing"),
        (lambda folder: change_meta(folder, format_version=99), "format_version 99.*newer"),
        (lambda folder: change_meta(folder, feature_version=99), "feature_version 99.*newer"),
        (lambda folder: change_meta(folder, syntax=3), "damaged"),
        (plant_pickle, "damaged.*allow_pickle=False"),
        (shutil.rmtree, "no such folder"),
    ],
)
def test_bad_weights_are_named(tmp_path, spoil, message):
    spoil(shutil.copytree(FROZEN, tmp_path / "weights"))
    with pytest.raises(DiscourseError, match=message):
        with_parser(spacy.blank("en"), model=str(tmp_path / "weights"))(STORY)


def test_factories_need_no_import_and_load_nothing_heavy(tmp_path):
    script = """
import sys, spacy
before = set(sys.modules)
nlp = spacy.blank("en")
heavy = {"torch", "benepar", "onnxruntime", "matplotlib", "dask", "spacy_discourse.cascade.storage"}
print(sorted(heavy & (set(sys.modules) - before)))
nlp.add_pipe("discourse_parser")
print(nlp("We left because it rained.")._.discourse_relations[0].sense)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=tmp_path)
    assert result.stdout.splitlines() == ["[]", "Contingency.Cause.Reason"], result.stderr
