"""Unpack what training reads of GUM's archive, if that is the corpus and it is not there yet.

python scripts/unpack.py ARCHIVE FOLDER CORPUS
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

NEEDED = ("LICENSE.txt", "splits.md", "dep/", "const/")


def unpack(archive: Path, folder: Path) -> None:
    """The archive holds one folder, named after the commit."""
    with ZipFile(archive) as files, TemporaryDirectory(dir=folder.parent) as scratch:
        names = [name for name in files.namelist() if name.partition("/")[2].startswith(NEEDED)]
        if not names:
            raise BadZipFile("it holds no GUM")
        files.extractall(scratch, names)
        next(Path(scratch).iterdir()).rename(folder)


if __name__ == "__main__":
    archive, folder, corpus = map(Path, sys.argv[1:])
    if corpus == folder and not folder.exists():
        try:
            unpack(archive, folder)
        except (FileNotFoundError, BadZipFile) as error:
            sys.exit(
                f"error: {archive} cannot be unpacked ({error}). Run `python -m spacy project assets`, "
                "or name a local corpus with --vars.corpus FOLDER"
            )
