"""Starting a network from exported weights, which have read what an earlier teacher labelled."""

import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx.numpy_helper import to_array
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer, PreTrainedTokenizerFast

from spacy_discourse.neural.training.network import part_names
from spacy_discourse.neural.training.trainer import Trainer
from spacy_discourse.neural.weights import READER, RELATER, TOKENIZER, Weights

RELEASE = "75d00e1"
_SPECIAL_ROLES = ("cls_token", "sep_token", "mask_token", "pad_token", "unk_token")
_GATES = [0, 2, 3, 1]  # ONNX has an LSTM's gates as input, output, forget, cell; torch has the output last.


def released_weights(folder: str) -> Weights:
    """Those of version 0.1, from this checkout's history. Its own recipe makes them."""
    files = {
        name: subprocess.check_output(
            ["git", "show", f"{RELEASE}:{folder}/{name}"], cwd=Path(__file__).parent
        )
        for name in Weights.FILE_NAMES
    }
    return Weights.from_files(files, f"{RELEASE}:{folder}")


def pruned_encoder(encoder: str, weights: Weights, folder: Path) -> Path:
    """A multilingual encoder with only the subwords that the weights kept: they are most of its size."""
    if not folder.is_dir():
        whole, description = AutoTokenizer.from_pretrained(encoder), weights.contents[TOKENIZER].decode()
        kept = whole.convert_tokens_to_ids([piece for piece, _ in json.loads(description)["model"]["vocab"]])
        roles = {role: getattr(whole, role) for role in _SPECIAL_ROLES}
        PreTrainedTokenizerFast(tokenizer_object=Tokenizer.from_str(description), **roles).save_pretrained(
            folder
        )
        model = AutoModel.from_pretrained(encoder)
        embeddings = model.get_input_embeddings().weight[kept]
        model.set_input_embeddings(torch.nn.Embedding.from_pretrained(embeddings))
        model.config.vocab_size = len(kept)
        model.save_pretrained(folder)
    return folder


def warm_start(trainer: Trainer, weights: Weights) -> None:
    """The word embeddings, which are frozen, and the heads of the side tasks stay as they are."""
    state = trainer.network.state_dict()
    found = {f"reader.{name}": value for name, value in _parameters(weights.contents[READER])}
    found |= dict(_parameters(weights.contents[RELATER]))
    rows = {
        "relater.labels.part.": (part_names(weights.labels), part_names(trainer.inventory.labels)),
        "relater.inserted.": (list(weights.inserted), trainer.inventory.inserted),
    }
    for name, value in found.items():
        if classes := rows.get(name.removesuffix("weight").removesuffix("bias")):
            old, new = classes
            for row, key in enumerate(new):
                state[name][row] = torch.tensor(value[old.index(key)]) if key in old else 0
        elif name in state and not name.endswith(("word_embeddings.weight", ".parts", ".has_connective")):
            state[name].copy_(torch.tensor(value))
    trainer.average.load_state_dict(state)


def _parameters(graph: bytes) -> Iterator[tuple[str, np.ndarray]]:
    """A graph's weights in floating point, under torch's names and in its shapes."""
    model = onnx.load_from_string(graph).graph
    arrays = {tensor.name: to_array(tensor) for tensor in model.initializer}
    users = {name: node for node in model.node for name in node.input}
    for name, value in arrays.items():
        node, stem = users[name], name.removesuffix("_quantized")
        if stem != name:
            value = (value.astype(np.float32) - arrays[f"{stem}_zero_point"]) * arrays[f"{stem}_scale"]
        if node.op_type == "LSTM":
            yield from _lstm(["ih", "hh", "bias"][list(node.input).index(name) - 1], value)
        elif found := re.fullmatch(r"(.*attention\.self)\.(weight|bias)", stem):
            for layer, part in zip(("query", "key", "value"), np.split(value.T, 3), strict=True):
                yield f"{found[1]}.{layer}.{found[2]}", part
        elif stem.endswith("_Transposed"):
            yield stem.removesuffix("_Transposed"), value.T
        elif stem != name and stem.startswith("onnx::MatMul"):
            # Such a weight has only its node's name, like /starts/starts.0/starts.0.0/MatMul_quant.
            steps = node.name.split("/")[1:-1]
            path = [a for a, b in zip(steps, [*steps[1:], ""], strict=True) if not b.startswith(f"{a}.")]
            yield ".".join([*path, "weight"]), value.T
        else:
            yield stem, value


def _lstm(kind: str, both_ways: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    for direction, value in zip(("l0", "l0_reverse"), both_ways, strict=True):
        names = ["bias_ih", "bias_hh"] if kind == "bias" else [f"weight_{kind}"]
        for name, gates in zip(names, np.split(value, len(names)), strict=True):
            yield f"relater.context.{name}_{direction}", np.concatenate(np.array(np.split(gates, 4))[_GATES])
