"""Where batches are parsed: in this process, in several, or on a Dask cluster. The order never changes."""

import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

from ..core.errors import DiscourseError, import_extra
from .parsing import Outcome, one_line
from .pieces import PIECE_CHARACTERS, Piece
from .streams import take
from .worker import BatchResult, Job, Worker, parse_in_this_process

BATCH_PIECES = 200
# Enough batches in hand that no worker waits, and no more, since they take memory.
BATCHES_PER_WORKER = 3
CONNECT_SECONDS = 10

# Starts on a batch of texts, and returns a function that waits for the result.
Submit = Callable[[list[str]], Callable[[], BatchResult]]


class Pool:
    """Parses pieces a batch at a time, keeping up to `capacity()` batches under way."""

    def __init__(self, submit: Submit, capacity: Callable[[], int]) -> None:
        self._submit = submit
        self._capacity = capacity
        self._warned: set[str] = set()

    def parse(self, pieces: Iterator[Piece], advance: Callable[[int], None]) -> Iterator[Outcome]:
        """An outcome for each piece. `advance` is told how many characters each batch covered."""
        under_way: deque[tuple[int, Callable[[], BatchResult]]] = deque()
        while True:
            capacity = self._capacity()
            while len(under_way) < capacity and (batch := take(pieces, BATCH_PIECES, PIECE_CHARACTERS, len)):
                under_way.append((sum(map(len, batch)), self._submit([piece.text for piece in batch])))
            if not under_way:
                return
            characters, wait = under_way.popleft()
            outcomes, messages = wait()
            self._warn_once(messages)
            advance(characters)
            yield from outcomes

    def _warn_once(self, messages: list[str]) -> None:
        for message in messages:
            if message not in self._warned:
                self._warned.add(message)
                warnings.warn(message, stacklevel=1)


@contextmanager
def this_process(job: Job) -> Iterator[Pool]:
    worker = Worker(job)
    yield Pool(lambda texts: partial(worker.parse, texts), lambda: 1)


@contextmanager
def processes(job: Job, count: int) -> Iterator[Pool]:
    others = set(multiprocessing.active_children())
    executor = ProcessPoolExecutor(count, initializer=_follow_parent)
    try:
        yield Pool(
            lambda texts: executor.submit(parse_in_this_process, job, texts).result,
            lambda: BATCHES_PER_WORKER * count,
        )
    except BrokenExecutor as error:
        raise DiscourseError(
            "a worker process was killed, perhaps for lack of memory: try a lower --n-process"
        ) from error
    finally:
        # Whatever the workers still have in hand is not wanted, and may take long.
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        # The executor would wait for ever for the rest of a result whose sender died.
        executor._result_queue._writer.close()  # type: ignore[attr-defined]
        executor.shutdown(cancel_futures=True)


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


@contextmanager
def cluster(job: Job, address: str) -> Iterator[Pool]:
    """Dask gives a dead worker's batches to the others. Texts travel with the batches: no shared disk."""
    distributed = import_extra("distributed", "dask")
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DiscourseError(f"no Dask scheduler answers at {address} ({one_line(error)})") from error

    def wait(future: Any) -> BatchResult:
        try:
            return future.result()
        except DiscourseError:
            raise
        except Exception as error:
            raise DiscourseError(f"the Dask cluster at {address} failed ({one_line(error)})") from error

    with client:
        if not client.nthreads():
            print(f"note: the Dask cluster at {address} has no workers yet; waiting", file=sys.stderr)
        yield Pool(
            lambda texts: partial(wait, client.submit(parse_in_this_process, job, texts, pure=False)),
            lambda: BATCHES_PER_WORKER * max(1, len(client.nthreads())),
        )
