"""Where batches are parsed: in this process, in several, or on a Dask cluster. The order never changes."""

import multiprocessing
import os
import signal
import threading
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any

from spacy.language import Language

from ..core.errors import DiscourseError, import_extra, one_line
from ..pipeline.loading import load_pipeline
from .parsing import PIECE_CHARACTERS, Outcome, Piece, run_pipeline, take

BATCH_PIECES = 200
# Enough batches in hand that no worker waits, and no more, since they take memory.
BATCHES_PER_WORKER = 3
CONNECT_SECONDS = 10
# spaCy keeps every word that it sees, except in a memory zone. There its tokenizer caches nothing, which
# is slow, so the first words, among which are the common ones, are parsed outside.
KEPT_STRINGS = 50_000

# The outcome for each text, and the warnings that were raised on the way.
BatchResult = tuple[list[Outcome], list[str]]
# Starts on a batch of texts, and returns a function that waits for the result.
Submit = Callable[[list[str]], Callable[[], BatchResult]]


@dataclass(frozen=True)
class Job:
    """All that a worker must know. It is small, since it travels with every batch."""

    pipeline: str
    neural: bool = False
    model: str | None = None
    benepar: str | None = None
    config: dict[str, Any] = field(default_factory=dict)
    # Whether the output needs tokens, sentences and syntax too.
    with_words: bool = False
    # Keeps a worker that outlives a run from using that run's weights in the next.
    run_id: str = field(default_factory=lambda: uuid.uuid4().hex)

    def load(self) -> Language:
        return load_pipeline(
            self.pipeline,
            neural=self.neural,
            model=self.model,
            benepar=self.benepar,
            config=self.config,
            with_words=self.with_words,
        )


class Worker:
    """Loads the pipeline once, and then parses one batch of texts after another."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.nlp: Language | None = None
        self._most_strings = 0

    def parse(self, texts: Sequence[str]) -> BatchResult:
        with warnings.catch_warnings(record=True) as caught:
            if self.nlp is None:
                self.nlp = _load(self.job)
                self._most_strings = len(self.nlp.vocab.strings) + KEPT_STRINGS
            with (
                self.nlp.memory_zone() if len(self.nlp.vocab.strings) > self._most_strings else nullcontext()
            ):
                outcomes = run_pipeline(self.nlp, texts, self.job.with_words)
        return outcomes, [str(warning.message) for warning in caught]


def _load(job: Job) -> Language:
    nlp = job.load()
    # A pipeline that fails on any text is one error, not one for every document.
    (trial,) = run_pipeline(nlp, ["We left because it rained."], job.with_words)
    if isinstance(trial, DiscourseError):
        raise trial
    return nlp


_worker: Worker | None = None
_lock = threading.Lock()


def parse_in_this_process(job: Job, texts: Sequence[str]) -> BatchResult:
    """The task that is sent to Dask's workers. The threads of one share a pipeline, and take turns."""
    global _worker
    with _lock:
        if _worker is None or _worker.job != job:
            _worker = Worker(job)
        return _worker.parse(texts)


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
    """Each worker has a pipe of its own, so the death of one is seen at once and blocks nothing."""
    idle: SimpleQueue[Connection] = SimpleQueue()

    def ask(texts: list[str]) -> BatchResult:
        pipe = idle.get()
        try:
            pipe.send(texts)
            answer = pipe.recv()
        except (EOFError, OSError) as error:
            cause = "a worker process was killed, perhaps for lack of memory: try a lower --n-process"
            raise DiscourseError(cause) from error
        finally:
            idle.put(pipe)
        if isinstance(answer, DiscourseError):
            raise answer
        return answer

    with ExitStack() as stack:
        threads = ThreadPoolExecutor(count)
        stack.callback(threads.shutdown, cancel_futures=True)
        for _ in range(count):
            ours, theirs = multiprocessing.Pipe()
            worker = multiprocessing.Process(target=_serve, args=(job, theirs))
            worker.start()
            stack.callback(worker.join)
            stack.callback(worker.kill)  # Whatever it still has in hand is not wanted, and may take long.
            theirs.close()
            idle.put(ours)
        yield Pool(lambda texts: threads.submit(ask, texts).result, lambda: BATCHES_PER_WORKER * count)


def _serve(job: Job, pipe: Connection) -> None:
    _follow_parent()
    worker = Worker(job)
    while True:
        try:
            pipe.send(worker.parse(pipe.recv()))
        except DiscourseError as error:
            pipe.send(error)
        except (EOFError, BrokenPipeError):
            return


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

    def wait(future: Future[BatchResult]) -> BatchResult:
        try:
            return future.result()
        except DiscourseError:
            raise
        except Exception as error:
            raise DiscourseError(f"the Dask cluster at {address} failed ({one_line(error)})") from error

    with client:
        if not client.nthreads():
            warnings.warn(f"the Dask cluster at {address} has no workers yet; waiting", stacklevel=1)
        yield Pool(
            lambda texts: partial(wait, client.submit(parse_in_this_process, job, texts, pure=False)),
            lambda: BATCHES_PER_WORKER * max(1, len(client.nthreads())),
        )
