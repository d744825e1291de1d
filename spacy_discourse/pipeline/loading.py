"""Loading the pipeline that a command names, with a discourse parser in it."""

import sys
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..errors import DiscourseError

DEFAULT_PIPELINE = "en_core_web_sm"
FALLBACK_PIPELINE = "blank:en"
CASCADE = "discourse_parser"
NEURAL = "neural_discourse_parser"
BENEPAR = "discourse_benepar"


def choose_pipeline(name: str | None) -> str:
    """The name itself; for None, en_core_web_sm if it is installed, else blank:en with a note."""
    if name is not None:
        return name
    if spacy.util.is_package(DEFAULT_PIPELINE):
        return DEFAULT_PIPELINE
    print(
        f"note: {DEFAULT_PIPELINE} is not installed, so {FALLBACK_PIPELINE} is used. "
        f"For better results, run: python -m spacy download {DEFAULT_PIPELINE}",
        file=sys.stderr,
    )
    return FALLBACK_PIPELINE


def load_base(name: str | None) -> Language:
    """A spaCy pipeline by package name, by folder or as `blank:LANGUAGE`, with nothing added."""
    return _load(choose_pipeline(name), {})


def load_pipeline(
    name: str | None,
    *,
    neural: bool = False,
    model: str | PathLike[str] | None = None,
    benepar: str | None = None,
    config: Mapping[str, Any] | None = None,
) -> Language:
    """A pipeline that finds relations. A parser is added unless it has one; `config` goes to either."""
    name = choose_pipeline(name)
    settings = dict(config or {})
    if neural and (benepar is not None or "syntax" in settings):
        raise DiscourseError("the neural parser reads no syntax, so it takes neither --benepar nor --syntax")
    nlp = _load(name, {})
    own = _discourse_components(nlp)
    if not own:
        if benepar is not None:
            nlp.add_pipe(BENEPAR, config={"model": benepar})
        if model is not None:
            settings["model"] = str(model)
        nlp.add_pipe(NEURAL if neural else CASCADE, config=settings)
        return nlp
    if model is not None or benepar is not None or (neural and NEURAL not in own.values()):
        raise DiscourseError(
            f"the pipeline {name} has a discourse parser of its own, "
            "which --model, --benepar and --neural cannot change"
        )
    return _load(name, {"components": {list(own)[-1]: settings}}) if settings else nlp


def _discourse_components(nlp: Language) -> dict[str, str]:
    """The factory of each component that is a parser or one of its stages."""
    factories = {name: nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    return {
        name: factory
        for name, factory in factories.items()
        if factory == NEURAL or (factory.startswith("discourse_") and factory != BENEPAR)
    }


def _load(name: str, overrides: dict[str, Any]) -> Language:
    if not (name.startswith("blank:") or Path(name).is_dir() or (name and spacy.util.is_package(name))):
        raise DiscourseError(
            f"the spaCy pipeline {name!r} is neither installed nor a folder: "
            f"install it (python -m spacy download NAME), or use {FALLBACK_PIPELINE}"
        )
    try:
        return spacy.load(name, config=overrides)
    except DiscourseError:
        raise
    except Exception as error:  # Loading runs the pipeline's own code, which may raise anything.
        cause = " ".join(str(error).split())[:300]
        raise DiscourseError(f"the spaCy pipeline {name!r} cannot be loaded: {cause}") from error
