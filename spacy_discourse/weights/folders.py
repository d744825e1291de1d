"""Weights as a folder of plain files, and as the bytes of such a folder. Never pickle."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

import srsly

from ..core.errors import file_error
from ..io.files import atomic_path


class StoredWeights:
    """A subclass says which files are its own, and checks what they hold."""

    FILE_NAMES: ClassVar[tuple[str, ...]]
    schemes: Mapping[str, Any]  # Of each parser's own kind, by name, the default first.

    def to_files(self) -> dict[str, bytes]:
        raise NotImplementedError

    @classmethod
    def from_files(cls, files: Mapping[str, bytes], source: Path | str) -> Self:
        raise NotImplementedError

    def save(self, folder: Path) -> None:
        files = self.to_files()
        with atomic_path(folder) as scratch:
            scratch.mkdir()
            for name, data in files.items():
                (scratch / name).write_bytes(data)
        for name in set(self.FILE_NAMES) - files.keys():
            (folder / name).unlink(missing_ok=True)  # Left by weights that these replace.

    @classmethod
    def from_folder(cls, folder: Path) -> Self:
        if not folder.is_dir():
            raise file_error(folder, "there is no such folder of weights")
        paths = [folder / name for name in cls.FILE_NAMES]
        return cls.from_files({path.name: path.read_bytes() for path in paths if path.is_file()}, folder)

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps(self.to_files())

    @classmethod
    def from_bytes(cls, data: bytes, source: str) -> Self:
        try:
            files = dict(srsly.msgpack_loads(data))
        except Exception as error:  # msgpack's errors share no base class.
            raise file_error(source, f"the weights are damaged ({error!r})") from error
        return cls.from_files(files, source)
