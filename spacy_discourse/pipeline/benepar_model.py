"""A benepar model that can be given any sentence: it parses it, or says why it cannot."""

import multiprocessing
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from types import SimpleNamespace
from typing import Any

from spacy.tokens import Token
from spacy.util import minibatch
from thinc.api import get_torch_default_device

from ..cascade.syntax.benepar import Constituents, constituents
from ..core.errors import DiscourseError, import_extra

# The rest of a URL or a hash says nothing about syntax, and would use up the model's 512 subwords.
_LONGEST_WORD = 40
_BATCH_SENTENCES = 64
# A chart's memory grows with the square of the sentence, so long ones go through the network alone.
_SUBBATCH_SUBWORDS = 200


@dataclass(frozen=True)
class Parse:
    constituents: Constituents
    tags: list[str] | None


class BeneparModel:
    def __init__(self, name: str, max_words: int) -> None:
        plugin = import_extra("benepar.integrations.spacy_plugin", "benepar")
        self.name = name
        self.max_words = max_words
        self._spellings = plugin.SentenceWrapper.TEXT_NORMALIZATION_MAPPING
        self._parser = _load(name)
        _silence_advice(self._parser)
        _make_getters_picklable()

    def parse(self, sentences: Sequence[Sequence[Token]]) -> Iterator[Parse | str]:
        """For each sentence of words, its parse or the reason that it has none."""
        if multiprocessing.parent_process() is not None:
            # The workers have a core each, and torch's threads hang in a process that was forked.
            import_extra("torch", "benepar").set_num_threads(1)
        for batch in minibatch(sentences, _BATCH_SENTENCES):
            parses = iter(self._parse_batch([words for words in batch if len(words) <= self.max_words]))
            for words in batch:
                if len(words) <= self.max_words:
                    yield next(parses)
                else:
                    yield f"it has {len(words)} tokens, and max_words is {self.max_words}"

    def __reduce__(self) -> tuple[Any, ...]:
        return BeneparModel, (self.name, self.max_words)

    def _parse_batch(self, sentences: Sequence[Sequence[Token]]) -> list[Parse | str]:
        examples = [self._example(words) for words in sentences]
        try:
            outputs = self._parser.parse(
                examples, return_compressed=True, subbatch_max_tokens=_SUBBATCH_SUBWORDS
            )
        except (ValueError, AssertionError, StopIteration) as error:
            if len(sentences) == 1:
                return [str(error) or "the model's tokenizer drops some of its characters"]
            return [parse for words in sentences for parse in self._parse_batch([words])]
        return [self._read(words, output) for words, output in zip(sentences, outputs, strict=True)]

    def _example(self, words: Sequence[Token]) -> SimpleNamespace:
        spaced = [word.idx + len(word) < following.idx for word, following in pairwise(words)]
        return SimpleNamespace(
            words=[self._spell(word.text) for word in words], space_after=[*spaced, False], tree=None
        )

    def _spell(self, word: str) -> str:
        """The word without what a subword tokenizer would drop, since benepar needs a subword for each."""
        kept = "".join(filter(str.isprintable, word[:_LONGEST_WORD])).replace("\ufffd", "").strip()
        return self._spellings.get(kept, kept) or "*"

    def _read(self, words: Sequence[Token], output: Any) -> Parse:
        chains = (self._parser.decoder.label_from_index[label].split("::") for label in output.labels)
        spans = zip(output.starts.tolist(), output.ends.tolist(), chains, strict=True)
        tags = None if output.tags is None else [self._parser.tag_from_index[tag] for tag in output.tags]
        return Parse(constituents(words, spans), tags)


def _load(name: str) -> Any:
    downloader = import_extra("benepar.integrations.downloader", "benepar")
    try:
        path = downloader.locate_model(name)
    except LookupError as error:
        raise DiscourseError(
            f"the benepar model {name!r} is neither downloaded nor a path: "
            "download one with python -c \"import benepar; benepar.download('benepar_en3')\""
        ) from error
    try:
        parser = _parser_class().from_trained(path)
    except Exception as error:  # torch, transformers and pickle each have errors of their own.
        raise DiscourseError(f"the benepar model {name!r} cannot be loaded: {_cause(error)}") from error
    return parser.to(get_torch_default_device()).eval()


def _parser_class() -> Any:
    chart_parser: Any = import_extra("benepar.parse_chart", "benepar").ChartParser

    class Parser(chart_parser):
        def load_state_dict(self, state: dict[str, Any]) -> None:
            """Older transformers saved `position_ids`, which are no weights, and newer ones refuse them."""
            own = self.state_dict()
            super().load_state_dict(
                {k: v for k, v in state.items() if k in own or not k.endswith(".position_ids")}
            )

    return Parser


def _cause(error: Exception) -> str:
    if "build_inputs_with_special_tokens" in str(error):
        return 'benepar does not work with transformers 5: run pip install "transformers<5"'
    return f"{type(error).__name__}: {' '.join(str(error).split())[:200]}"


def _silence_advice(parser: Any) -> None:
    """Two messages that are meant for benepar's authors, and that a user can do nothing about."""
    import_extra("torch_struct", "benepar").TreeCRF.arg_constraints = {}
    if parser.pretrained_model is not None:
        parser.retokenizer.tokenizer.deprecation_warnings["Asking-to-pad-a-fast-tokenizer"] = True


def _make_getters_picklable() -> None:
    """Importing benepar gives Token three lambdas, and spaCy must pickle every getter to spawn a worker."""
    for name in ("labels", "parse_string", "parent"):
        getter = Token.get_extension(name)[2] if Token.has_extension(name) else None
        if getattr(getter, "__module__", "").startswith("benepar."):
            Token.set_extension(name, getter=partial(_as_span, name), force=True)


def _as_span(name: str, token: Token) -> Any:
    return token.doc[token.i : token.i + 1]._.get(name)
