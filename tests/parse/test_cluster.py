"""A real Dask cluster on loopback."""

import os
import signal
import socket
import threading
from pathlib import Path

from distributed import Client, LocalCluster

from spacy_discourse.runner import pools


def test_with_a_worker_killed_midway_the_output_is_that_of_one_process(parse, write, reviews, shards):
    write("in.jsonl", reviews(3000))
    no_dashboard = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": no_dashboard}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        processes = client.run(os.getpid)
        shards_at_kill, over = [], threading.Event()

        def kill_a_busy_worker():
            while not over.wait(0.005):
                busy = [address for address, tasks in client.processing().items() if tasks]
                if busy and (written := list(Path("out").glob("part-*"))):
                    os.kill(processes[busy[0]], signal.SIGKILL)
                    return shards_at_kill.append(len(written))

        killer = threading.Thread(target=kill_a_busy_worker)
        killer.start()
        try:
            result = parse(
                "in.jsonl", "-o", "out", "--shard-size", "100", "--scheduler", cluster.scheduler_address
            )
        finally:
            over.set()
            killer.join()
        refused = parse("in.jsonl", "--model", "nowhere", "--scheduler", cluster.scheduler_address)
    assert result.status == 0 and shards_at_kill[0] < 30
    assert shards("out") == parse("in.jsonl").out
    assert refused.status == 2 and "nowhere" in refused.err


def test_a_scheduler_that_does_not_answer_is_named(parse, write, monkeypatch):
    monkeypatch.setattr(pools, "CONNECT_SECONDS", 0.3)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        result = parse(write("a.txt", "Hi."), "--scheduler", address)
    assert result.status == 2 and f"no Dask scheduler answers at {address}" in result.err
