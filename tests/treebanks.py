"""Inline parses: a word is `form/head/label`, `1-2:form` is a multiword token, `|` ends a sentence."""

from pathlib import Path

from spacy.tokens import Doc

EXAMPLES = Path(__file__).parents[1] / "examples"


def conllu(parse):
    lines = []
    for sentence in parse.split("|"):
        position = 0
        for item in sentence.split():
            if "/" in item:
                position += 1
                form, head, label = item.split("/")
                lines.append(f"{position}\t{form}\t_\t_\t_\t_\t{head}\t{label}\t_\t_")
            else:
                lines.append("\t".join(item.split(":") + ["_"] * 8))
        lines.append("")
    return "\n".join(lines) + "\n"


def doc(vocab, parse):
    """The form ¶ stands for a line break."""
    words, heads, labels = [], [], []
    for sentence in parse.split("|"):
        start = len(words)
        for form, head, label in (item.split("/") for item in sentence.split()):
            heads.append(start + int(head) - 1 if head != "0" else len(words))
            words.append(form.replace("¶", "\n"))
            labels.append(label)
    return Doc(vocab, words, heads=heads, deps=labels)
