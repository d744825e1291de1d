"""What each worker does: load the pipeline once, then parse one batch of texts after another."""

import threading
import uuid
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from spacy.language import Language

from ..core.errors import DiscourseError
from ..pipeline.loading import load_pipeline
from .parsing import Outcome, run_pipeline

# spaCy keeps every word that it has seen. Loading it afresh after so many keeps memory flat.
MOST_NEW_STRINGS = 100_000

# The outcome for each text, and the warnings that were raised on the way.
BatchResult = tuple[list[Outcome], list[str]]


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
    def __init__(self, job: Job) -> None:
        self.job = job
        self._nlp: Language | None = None
        self._most_strings = 0

    def parse(self, texts: Sequence[str]) -> BatchResult:
        with warnings.catch_warnings(record=True) as caught:
            outcomes = run_pipeline(self._pipeline(), texts, self.job.with_words)
        return outcomes, [str(warning.message) for warning in caught]

    def _pipeline(self) -> Language:
        if self._nlp is None or len(self._nlp.vocab.strings) > self._most_strings:
            self._nlp = None
            self._nlp = _load(self.job)
            self._most_strings = len(self._nlp.vocab.strings) + MOST_NEW_STRINGS
        return self._nlp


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
    """The task that is sent to other processes. The threads of one share a pipeline, and take turns."""
    global _worker
    with _lock:
        if _worker is None or _worker.job != job:
            _worker = Worker(job)
        return _worker.parse(texts)
