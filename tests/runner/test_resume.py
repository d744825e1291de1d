"""However a run into a folder ends, the same command finishes it with nothing lost or doubled."""

import json
import os
import pty
import resource
import shutil
import signal
import subprocess
import sys
import termios
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import spacy
from spacy.language import Language

from spacy_discourse.io.corpus import read_corpus

INTO_FOLDER = ["-o", "out", "--shard-size", "10"]


@pytest.fixture
def finished(parse, write, reviews, shards):
    """The text of a complete run over in.jsonl, in the folder out."""
    assert parse(write("in.jsonl", reviews(35)), *INTO_FOLDER).status == 0
    return shards("out")


@Language.component("dies_on_poison")
def dies_on_poison(doc):
    if "poison" in doc.text:
        os.kill(os.getpid(), signal.SIGKILL)
    return doc


@contextmanager
def disk_full_at(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def wait_for(condition, process):
    """However slow the machine is, it waits until the condition holds or the process has ended."""
    while not condition():
        assert process.poll() is None
        time.sleep(0.02)


def drain(terminal, shown):
    with suppress(OSError), open(terminal, "rb", buffering=0) as stream:
        while data := stream.read(4096):
            shown += data


def snapshot():
    return {path.name: (path.stat().st_ino, path.read_bytes()) for path in Path("out").iterdir()}


def test_shards_hold_what_one_stream_would(parse, finished):
    assert sorted(os.listdir("out")) == [".resume", *(f"part-00000{n}.jsonl" for n in range(4))]
    assert finished == parse("in.jsonl").out


def test_a_finished_run_is_left_alone(parse, finished):
    before = snapshot()
    result = parse("in.jsonl", *INTO_FOLDER, "--n-process", "2")
    assert (result.status, result.err) == (0, "0 documents parsed, 35 done already\n")
    assert snapshot() == before


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_run_that_is_stopped_midway_resumes(parse, write, reviews, shards, stop, status):
    command = [sys.executable, "-m", "spacy_discourse", "parse", "-", "--pipeline", "blank:en"]
    options = ["-o", "out", "--shard-size", "100"]
    terminal, child_terminal = pty.openpty()
    shown = bytearray()
    # A terminal that nobody reads fills up with the progress bar, and then blocks the run.
    reader = threading.Thread(target=drain, args=(terminal, shown))
    reader.start()
    termios.tcsetwinsize(terminal, (24, 100))
    with subprocess.Popen(
        [*command, *options, "--n-process", "2"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=child_terminal,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            # The pipe stays open, so the run cannot end before the signal.
            process.stdin.write(reviews(1500).encode())
            process.stdin.flush()
            wait_for(Path("out/part-000001.jsonl").exists, process)
            assert "another run is writing" in parse(write("in.jsonl", reviews(1600)), *options).err
            (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
            assert process.wait() == status
            process.communicate()  # Ends only when the workers, which share stdout, are gone too.
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            os.close(child_terminal)
    reader.join()
    assert b"Parsing" in shown and b"Traceback" not in shown
    result = parse("in.jsonl", *options)
    assert result.status == 0 and "done already" in result.err
    assert shards("out") == parse("in.jsonl").out


STUCK = """
import pathlib, signal, sys
from spacy.language import Language
from spacy_discourse.cli import main

@Language.component("stuck")
def stuck(doc):
    if "glue" in doc.text:
        pathlib.Path("stuck").touch()
        signal.pause()
    return doc

if __name__ == "__main__":
    import spacy
    nlp = spacy.blank("en")
    nlp.add_pipe("stuck")
    nlp.to_disk("pipeline")
    sys.exit(main(sys.argv[1:]))
"""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_busy_worker_and_leaves_no_partial_output(parse, write, reviews, stop):
    write("in.jsonl", reviews(200) + '{"text": "It is glue."}')
    options = ["--pipeline", "pipeline", "--n-process", "2", "-o", "out.jsonl"]
    with subprocess.Popen(
        [sys.executable, write("run.py", STUCK), "parse", "in.jsonl", *options],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            wait_for(lambda: Path("stuck").exists() and list(Path().glob("*.partial")), process)
            process.send_signal(stop)
            _, err = process.communicate()  # The workers share the pipe.
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    assert process.returncode == 128 + stop and b"Traceback" not in err
    assert not list(Path().glob("*out*"))


@pytest.mark.parametrize("format", ["jsonl", "conll16"])
def test_a_run_that_fills_the_disk_resumes(parse, write, reviews, format):
    long = json.dumps({"id": "long", "text": "We left because it rained. " * 300})
    write("in.jsonl", f"{reviews(25)}{long}\n{reviews(35, start=25)}")
    with disk_full_at(40_000):
        result = parse("in.jsonl", *INTO_FOLDER, format=format)
    assert result.status == 2 and result.err.startswith("error: out: ") and "resumes" in result.err
    assert not list(Path("out").rglob("*partial*"))
    result = parse("in.jsonl", *INTO_FOLDER, format=format)
    assert result.status == 0 and result.err.endswith("16 documents parsed, 20 done already\n")
    assert sorted(document.id for document in read_corpus("out")) == sorted(parse("in.jsonl").ids)


def test_a_file_that_fills_the_disk_leaves_the_old_one(parse, write, reviews):
    write("in.jsonl", reviews(35))
    write("out.jsonl", "old")
    with disk_full_at(1000):
        assert parse("in.jsonl", "-o", "out.jsonl", "--force").err.startswith(
            "error: out.jsonl: cannot write"
        )
    assert sorted(os.listdir()) == ["in.jsonl", "out.jsonl"] and Path("out.jsonl").read_text() == "old"


def test_a_crash_at_any_point_of_the_journal_resumes(parse, finished, shards):
    journal = Path("out/.resume").read_bytes()
    ends = [index + 1 for index, byte in enumerate(journal) if byte == ord("\n")]
    for length in (0, ends[0] - 1, ends[0], ends[1] + 9, ends[-1] - 1):
        Path("out/.resume").write_bytes(journal[:length])
        Path("out/.partial").write_text("half a shard")
        assert parse("in.jsonl", *INTO_FOLDER).status == 0
        assert shards("out") == finished and Path("out/.resume").read_bytes() == journal
        assert not Path("out/.partial").exists()


def test_a_deleted_or_cut_shard_is_written_again(parse, finished, shards):
    Path("out/part-000000.jsonl").unlink()
    Path("out/part-000002.jsonl").write_text("{")
    assert parse("in.jsonl", *INTO_FOLDER).err == "20 documents parsed, 15 done already\n"
    assert shards("out") == finished


def test_documents_added_at_the_end_get_new_shards(parse, finished, write, reviews, shards):
    assert parse(write("in.jsonl", reviews(42)), *INTO_FOLDER).err == "7 documents parsed, 35 done already\n"
    assert shards("out") == parse("in.jsonl").out


@pytest.mark.parametrize(
    "options",
    [
        ["--threshold", "0.5"],
        ["--format", "csv"],
        ["--paragraphs", "lines"],
        ["--neural"],
        ["--input-format", "jsonl"],
        ["--pipeline", "blank:de"],
    ],
)
def test_other_settings_are_refused(parse, finished, options):
    before = snapshot()
    result = parse("in.jsonl", *INTO_FOLDER, *options)
    assert result.status == 2 and f"other settings ({options[0]} was" in result.err
    assert snapshot() == before


def test_a_stored_folder_still_opens_and_does_not_resume_with_other_weights(parse, write, reviews):
    shutil.copytree(Path(__file__).parent / "version1", "out")
    before = snapshot()
    result = parse(write("in.jsonl", reviews(3)), "-o", "out")
    assert result.status == 2 and "weights was null" in result.err and snapshot() == before
    assert [document.id for document in read_corpus("out")] == ["r0", "r1"]


def test_a_journal_without_checksums_resumes(parse, finished):
    lines = [json.loads(line) for line in Path("out/.resume").read_text().splitlines()]
    without = ({name: value for name, value in line.items() if name != "checksum"} for line in lines)
    Path("out/.resume").write_text("".join(f"{json.dumps(line)}\n" for line in without))
    assert parse("in.jsonl", *INTO_FOLDER).err == "0 documents parsed, 35 done already\n"


@pytest.mark.parametrize(
    "edit",
    [
        lambda data: data.replace(b"Reason", b"Result"),
        lambda data: data.replace(b"Reason", b"Reason+Belief"),
        lambda data: data.replace(b"Contingency.", b"").rstrip(),
        lambda data: b"".join(data.splitlines(keepends=True)[:-1]),
    ],
    ids=["as long", "longer", "shorter", "last row deleted"],
)
def test_a_shard_that_was_edited_is_kept_unless_forced(parse, write, reviews, edit):
    arguments, shard = (write("in.jsonl", reviews(15)), *INTO_FOLDER), Path("out/part-000001.csv")
    assert parse(*arguments, format="csv").status == 0
    shard.write_bytes(edited := edit(written := shard.read_bytes()))
    result = parse(*arguments, format="csv")
    assert result.status == 2 and "part-000001.csv: it was changed" in result.err
    assert shard.read_bytes() == edited != written
    assert parse(*arguments, "--force", format="csv").status == 0 and shard.read_bytes() == written


def test_a_joined_corpus_grows_without_a_flag_until_someone_edits_it(parse, write, reviews):
    for count in (2, 3):
        assert parse(write("in.jsonl", reviews(count)), "-o", "out", format="conll16").status == 0
    assert len(read_corpus("out")) == 3
    write("out/relations.json", "")
    assert "--force" in parse("in.jsonl", "-o", "out", format="conll16").err
    assert Path("out/relations.json").read_text() == ""


def test_a_worker_that_is_killed_is_one_error(parse, write, reviews):
    nlp = spacy.blank("en")
    nlp.add_pipe("dies_on_poison")
    nlp.to_disk("pipeline")
    write("in.jsonl", reviews(3) + '{"text": "It is poison."}')
    result = parse("in.jsonl", "--pipeline", "pipeline", "--n-process", "2")
    assert result.status == 2 and "a worker process was killed" in result.err


def test_other_connectives_are_refused(parse, finished):
    result = parse("in.jsonl", *INTO_FOLDER, "--connective", "what with=Contingency.Cause.Reason")
    assert result.status == 2 and "other settings (--connectives was null" in result.err


def test_a_pipeline_that_was_saved_again_is_another_setting(parse, write, reviews):
    nlp = spacy.blank("en")
    nlp.to_disk("saved")
    assert parse(write("in.jsonl", reviews(3)), *INTO_FOLDER, "--pipeline", "saved").status == 0
    nlp.add_pipe("sentencizer")
    nlp.to_disk("saved")
    assert "other settings" in parse("in.jsonl", *INTO_FOLDER, "--pipeline", "saved").err


def test_a_run_that_never_started_does_not_bind_the_folder(parse, write, reviews):
    assert parse(write("in.jsonl", reviews(3)), *INTO_FOLDER, "--threshold", "7").status == 2
    assert parse("in.jsonl", *INTO_FOLDER, "--threshold", "0.7").status == 0


@pytest.mark.parametrize("change", ["edited", "shorter", "shifted"])
def test_changed_input_is_refused(parse, finished, write, reviews, change):
    changed = {
        "edited": reviews(35).replace("Guest 22", "Guest 99"),
        "shorter": reviews(30),
        "shifted": reviews(36, start=1),
    }
    before = snapshot()
    result = parse(write("in.jsonl", changed[change]), *INTO_FOLDER)
    assert result.status == 2 and "the input has changed" in result.err
    assert snapshot() == before


@pytest.mark.parametrize(
    ("journal", "cause"),
    [('{"version": 2}\n', "format version 2"), ("\0\0\n", "damaged"), (None, "no record of their run")],
)
def test_a_newer_damaged_or_missing_journal_is_refused(parse, finished, write, shards, journal, cause):
    write("out/.resume", journal) if journal else Path("out/.resume").unlink()
    result = parse("in.jsonl", *INTO_FOLDER)
    assert result.status == 2 and cause in result.err
    assert shards("out") == finished
