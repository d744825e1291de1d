"""A multilingual encoder with only the subwords that our languages need, since they are most of its size."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer, PreTrainedTokenizerFast

SUBWORDS = 72_000
# Latin and Cyrillic letters, digits, and the punctuation and symbols that go with them.
_OUR_SCRIPTS = re.compile("[\u0020-\u017f\u0218-\u021b\u0400-\u045f\u0490\u0491\u2000-\u20cf▁]+")
_SPECIAL_ROLES = ("cls_token", "sep_token", "mask_token", "pad_token", "unk_token")


def prune(encoder: str, texts: Sequence[str], folder: Path) -> None:
    """Keep the subwords of the texts, then those that occur inside their words, then the commonest others."""
    whole = AutoTokenizer.from_pretrained(encoder)
    description = json.loads(whole.backend_tokenizer.to_str())
    pieces: list[tuple[str, float]] = description["model"]["vocab"]
    used = {id for ids in whole(list(texts), verbose=False)["input_ids"] for id in ids}
    words = {f"▁{word}" for text in texts for word in text.split()}
    inside = {word[a:b] for word in words for a in range(len(word)) for b in range(a + 1, len(word) + 1)}

    def need(id: int) -> tuple[bool, ...]:
        piece = pieces[id][0]
        is_ours = bool(_OUR_SCRIPTS.fullmatch(piece))
        return id in special, id in used or (is_ours and len(piece) == 1), piece in inside, is_ours

    special = set(whole.all_special_ids)
    kept = sorted(sorted(range(len(pieces)), key=lambda id: (need(id), pieces[id][1]))[-SUBWORDS:])
    description["model"]["vocab"] = [pieces[id] for id in kept]
    description["post_processor"] = None  # The reader adds the first and last id itself.
    for token in description["added_tokens"]:
        token["id"] = kept.index(token["id"])
    roles = {role: getattr(whole, role) for role in _SPECIAL_ROLES}
    PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(json.dumps(description)), **roles
    ).save_pretrained(folder)
    model = AutoModel.from_pretrained(encoder)
    model.set_input_embeddings(torch.nn.Embedding.from_pretrained(model.get_input_embeddings().weight[kept]))
    model.config.vocab_size = len(kept)
    model.save_pretrained(folder)
