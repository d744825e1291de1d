"""Loading the pipeline that a command names, with a discourse parser in it."""

import warnings
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..core.errors import DiscourseError
from ..weights.folders import find_weights, languages
from .base import RelationPipe

DEFAULT_PIPELINE = "en_core_web_sm"
FALLBACK_PIPELINE = "blank:en"
CASCADE = "discourse_parser"
NEURAL = "neural_discourse_parser"
BENEPAR = "discourse_benepar"


# What spaCy's own pipelines hold. The neural parser reads none of it.
_STOCK_COMPONENTS = (
    "tok2vec",
    "tagger",
    "morphologizer",
    "parser",
    "senter",
    "attribute_ruler",
    "lemmatizer",
    "ner",
)


def choose_pipeline(name: str | None, model: str | PathLike[str] | None = None, neural: bool = False) -> str:
    """The name itself. For None, one of the weights' language: spaCy's small one if installed, else blank."""
    if name is not None:
        return name
    kind = "neural" if neural else "cascade"
    language, *_ = languages(kind, find_weights(kind, None if model is None else str(model))) or ["en"]
    if small := next(filter(spacy.util.is_package, _small_pipelines(language)), None):
        return small
    if language == "en" and not neural:
        warnings.warn(
            f"{DEFAULT_PIPELINE} is not installed, so {FALLBACK_PIPELINE} is used. "
            f"For better results, run: python -m spacy download {DEFAULT_PIPELINE}",
            stacklevel=1,
        )
    return f"blank:{language}"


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
    with_words: bool = True,
) -> Language:
    """A pipeline that finds relations. A parser is added unless it has one; `config` goes to either.

    with_words: whether the caller reads the Docs' sentences and syntax, and not only their relations.
    """
    name = choose_pipeline(name, model, neural)
    settings = dict(config or {})
    if neural and (benepar is not None or "syntax" in settings):
        raise DiscourseError("the neural parser reads no syntax, so it takes neither --benepar nor --syntax")
    reads_text_alone = neural and not with_words and not settings.get("follow_sentences")
    is_stock = name in _small_pipelines(name.partition("_")[0])
    nlp = _load(name, {}, _STOCK_COMPONENTS if reads_text_alone and is_stock else ())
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
    # spaCy would take the full stop in a phrase like "e.g." for a level of its config.
    connectives = settings.pop("connectives", None)
    if settings:
        nlp = _load(name, {"components": {list(own)[-1]: settings}})
    for _, pipe in nlp.pipeline:
        if connectives and isinstance(pipe, RelationPipe):
            pipe.add_connectives(connectives)
    return nlp


def _small_pipelines(language: str) -> list[str]:
    return [f"{language}_core_web_sm", f"{language}_core_news_sm"]


def _discourse_components(nlp: Language) -> dict[str, str]:
    """The factory of each component that is a parser or one of its stages."""
    factories = {name: nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    return {
        name: factory
        for name, factory in factories.items()
        if factory == NEURAL or (factory.startswith("discourse_") and factory != BENEPAR)
    }


def _load(name: str, overrides: dict[str, Any], exclude: Sequence[str] = ()) -> Language:
    if not (name.startswith("blank:") or Path(name).is_dir() or (name and spacy.util.is_package(name))):
        raise DiscourseError(
            f"the spaCy pipeline {name!r} is neither installed nor a folder: "
            f"install it (python -m spacy download NAME), or use {FALLBACK_PIPELINE}"
        )
    try:
        return spacy.load(name, config=overrides, exclude=list(exclude))
    except DiscourseError:
        raise
    except Exception as error:  # Loading runs the pipeline's own code, which may raise anything.
        cause = " ".join(str(error).split())[:300]
        raise DiscourseError(f"the spaCy pipeline {name!r} cannot be loaded: {cause}") from error
