"""The settings that decide a run's relations, in a form that two runs can compare."""

import hashlib
from importlib.metadata import version
from pathlib import Path
from typing import Any

from spacy.util import get_package_version

from ..weights.finding import find_weights
from .worker import Job
from .writers import Writer


def settings_of(job: Job, writer: Writer, paragraphs: str, input_format: str | None) -> dict[str, Any]:
    """The number of processes and threads is no part of them: a run may resume on other hardware."""
    return {
        "spacy-discourse": version("spacy-discourse"),
        "--input-format": input_format,
        "--format": writer.name,
        "--meta": list(writer.meta) or None,
        "--paragraphs": paragraphs,
        "--pipeline": _identity(job.pipeline),
        "--neural": job.neural,
        "--model": _identity(job.model),
        "weights": _weights(job),
        "--benepar": _identity(job.benepar),
        **{f"--{name}": value for name, value in job.config.items() if name != "threads"},
    }


def _weights(job: Job) -> str | None:
    """Installed weights change with an upgrade, under the same name."""
    language = job.pipeline.removeprefix("blank:").partition("_")[0]
    return _identity(str(find_weights("neural" if job.neural else "cascade", job.model, language)))


def _identity(name: str | None) -> str | None:
    """A package is known by its version, and a folder by its content, since it may be trained again."""
    if not name:
        return name
    path = Path(name)
    if not path.is_absolute():
        return f"{name} {get_package_version(name) or ''}".strip()
    digest = hashlib.sha256()
    for file in [path] if path.is_file() else sorted(filter(Path.is_file, path.rglob("*"))):
        with file.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return f"files with the digest {digest.hexdigest()[:16]}"
