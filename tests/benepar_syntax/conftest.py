"""Real benepar models, small enough to build here."""

from types import SimpleNamespace

import pytest

TREES = [
    "(S (NP (PRP We)) (VP (VBD left) (SBAR (IN because) (S (NP (PRP it)) (VP (VBD rained))))) (. .))",
    "(S (NP (DT The) (NN river)) (VP (VBD rose)) (. .))",
    "(S (VP (VB Run)))",
    "(NP (NN Flood) (NN report))",
]
SIZES = {
    "d_model": 32,
    "d_char_emb": 16,
    "d_label_hidden": 32,
    "d_tag_hidden": 32,
    "d_kv": 8,
    "d_ff": 32,
    "num_heads": 2,
    "num_layers": 1,
    "encoder_max_len": 512,
    "use_encoder": True,
    "predict_tags": True,
    "tag_loss_scale": 5.0,
    "force_root_constituent": True,
} | dict.fromkeys(
    [
        "char_lstm_input_dropout",
        "morpho_emb_dropout",
        "relu_dropout",
        "residual_dropout",
        "attention_dropout",
    ],
    0.0,
)


def trained_parser(folder=None):
    """A parser that knows TREES by heart. It reads characters, or the subwords of the T5 in `folder`."""
    import nltk
    import torch
    from benepar.char_lstm import RetokenizerForCharLSTM
    from benepar.decode_chart import ChartDecoder
    from benepar.nkutil import HParams
    from benepar.parse_chart import ChartParser

    trees = [nltk.Tree.fromstring(f"(TOP {tree})") for tree in TREES]
    tags = sorted({tag for tree in trees for _, tag in tree.pos()})
    torch.manual_seed(0)
    parser = ChartParser(
        {tag: index for index, tag in enumerate(tags)},
        ChartDecoder.build_vocab(trees),
        RetokenizerForCharLSTM.build_vocab(tree.leaves() for tree in trees),
        HParams(**SIZES, use_chars_lstm=not folder, use_pretrained=bool(folder), pretrained_model=""),
        folder,
    )
    examples = [
        SimpleNamespace(
            words=tree.leaves(),
            space_after=[word != "." for word in tree.leaves()[1:]] + [False],
            tree=tree,
            pos=tree.pos,
        )
        for tree in trees
    ]
    [(_, batch)] = parser.encode_and_collate_subbatches(examples, subbatch_max_tokens=1000)
    optimizer = torch.optim.Adam(parser.parameters(), lr=0.01)
    for _ in range(80):
        optimizer.zero_grad()
        parser.compute_loss(batch).backward()
        optimizer.step()
    return parser


@pytest.fixture(scope="session")
def char_model(tmp_path_factory):
    """One file, as benepar's training saves it."""
    import torch

    parser, path = trained_parser(), tmp_path_factory.mktemp("benepar") / "chars.pt"
    torch.save({"config": parser.config, "state_dict": parser.state_dict()}, path)
    return str(path)


@pytest.fixture(scope="session")
def t5_model(tmp_path_factory):
    """A folder, as benepar's models are released, with the tokenizer that benepar_en3 is built on."""
    import torch
    from transformers import AutoTokenizer, T5Config

    folder = tmp_path_factory.mktemp("benepar_t5")
    AutoTokenizer.from_pretrained("google-t5/t5-small").save_pretrained(folder)
    config = T5Config(d_model=16, d_kv=8, d_ff=16, num_layers=1, num_heads=2, dropout_rate=0.0)
    config.save_pretrained(folder)
    parser = trained_parser(str(folder))
    config.benepar = parser.config
    config.save_pretrained(folder)
    torch.save(parser.state_dict(), folder / "benepar_model.bin")
    return str(folder)
