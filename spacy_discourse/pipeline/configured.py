"""What a component needs from the machine: its weights, and the libraries of an extra."""

import inspect
import re
from importlib.metadata import version
from pathlib import Path

from spacy.language import Language
from spacy.util import get_minor_version_range

from ..core.errors import DiscourseError, file_error
from ..weights.folders import find_weights, installed


def configured_folder(nlp: Language, kind: str, model: str | None) -> Path:
    """The folder exists, unless a saved pipeline is being restored: that brings its own copy."""
    if not isinstance(model, str | Path | None):
        raise DiscourseError(f"model is a folder or the name of installed weights: got {model!r}")
    folder = find_weights(kind, model, nlp.lang or "xx")
    if not folder.is_dir() and not _is_built_from_config(nlp):
        names = ", ".join(installed(kind))
        raise file_error(folder, f"there is no such folder of weights, and the installed ones are: {names}")
    _declare_licence(nlp, folder.parent / "NOTICE.md")
    return folder


def _declare_licence(nlp: Language, notice: Path) -> None:
    """`spacy package` takes a pipeline's licence, and the notes in its README, from the meta."""
    text = notice.read_text("utf-8", "replace") if notice.is_file() else ""
    declared = re.search(r"SPDX-License-Identifier: (.+)", text)
    if declared and declared[1] not in (licence := nlp.meta.get("license") or ""):
        nlp.meta["license"] = " AND ".join(filter(None, (licence, declared[1])))
        nlp.meta["notes"] = f"{nlp.meta.get('notes', '')}\n\n{text}".strip()


def require_extra(nlp: Language, extra: str) -> None:
    """`spacy package` finds that a pipeline needs us, but not which of our extras."""
    name, listed = f"spacy-discourse[{extra}]", nlp.meta.get("requirements", [])
    if not any(requirement.startswith(name) for requirement in listed):
        nlp.meta["requirements"] = [*listed, name + get_minor_version_range(version("spacy-discourse"))]


def _is_built_from_config(nlp: Language) -> bool:
    """spaCy calls a factory in the same way for `add_pipe` and for `spacy.load`: only the caller differs."""
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if frame.f_code is Language.from_config.__code__ and frame.f_locals.get("nlp") is nlp:
            return True
    return False
