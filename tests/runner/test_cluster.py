"""A real Dask cluster on loopback."""

import os
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path

import cloudpickle
import dask
from distributed import Client, LocalCluster, WorkerPlugin

from spacy_discourse.runner import workers


class DiesOnce(WorkerPlugin):
    """Kills the first worker that is given a second batch, so that neither timing nor luck decides."""

    def __init__(self, mark):
        self.mark, self.batches = mark, 0

    def transition(self, key, start, finish, **_):
        self.batches += finish == "executing"
        if self.batches == 2:
            with suppress(FileExistsError):
                self.mark.touch(exist_ok=False)
                os.kill(os.getpid(), signal.SIGKILL)


def test_with_a_worker_killed_midway_the_output_is_that_of_one_process(
    parse, write, reviews, shards, monkeypatch
):
    monkeypatch.setattr(workers, "BATCH_PIECES", 10)
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 600)
    cloudpickle.register_pickle_by_value(sys.modules[__name__])
    write("in.jsonl", reviews(100))
    no_dashboard = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": no_dashboard}
    with (
        dask.config.set(
            {"distributed.comm.timeouts.connect": "600s", "distributed.worker.memory.pause": False}
        ),
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        client.register_plugin(DiesOnce(Path("killed").absolute()))
        result = parse(
            "in.jsonl", "-o", "out", "--shard-size", "20", "--scheduler", cluster.scheduler_address
        )
        refused = parse("in.jsonl", "--model", "nowhere", "--scheduler", cluster.scheduler_address)
    assert result.status == 0 and Path("killed").exists()
    assert shards("out") == parse("in.jsonl").out
    assert refused.status == 2 and "nowhere" in refused.err


def test_a_scheduler_that_does_not_answer_is_named(parse, write, monkeypatch):
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 0.3)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        result = parse(write("a.txt", "Hi."), "--scheduler", address)
    assert result.status == 2 and f"no Dask scheduler answers at {address}" in result.err
