"""Fetched files, and the index. docs/fetching.md describes the layout, which is versioned."""

import json
import os
from pathlib import Path
from typing import Any, Literal

from oeisgen._errors import PathError
from oeisgen._formats.bfile_writer import file_name
from oeisgen._output.targets import copy_file, open_output

Kind = Literal["entry", "b-file"]
StoredKind = Kind | Literal["stripped", "names"]

DUMPS_FOLDER = "dumps"  # which stands for the name of a sequence
_VERSION = "v1"


class Cache:
    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        folder = folder or os.environ.get("OEISGEN_CACHE")
        if not folder:
            from platformdirs import user_cache_dir

            folder = user_cache_dir("oeisgen", appauthor=False)
        self.folder = Path(folder) / _VERSION

    def path(self, name: str, kind: StoredKind) -> Path:
        """An entry is kept as it came, in JSON or the internal format."""
        if kind == "b-file":
            return self.folder / name / file_name(name)
        return self.folder / name / ("entry.txt" if kind == "entry" else f"{kind}.gz")

    @property
    def index_path(self) -> Path:
        return self.folder / "index"

    def prepare(self, *parts: str) -> Path:
        folder = self.folder.joinpath(*parts)
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise PathError(
                f"cannot write the cache {folder}: {error.strerror}; "
                "--cache or OEISGEN_CACHE names another folder"
            ) from error
        return folder

    def store(self, name: str, kind: StoredKind, content: Path, notes: dict[str, Any]) -> None:
        """Copy in a file that was found sound, with notes on where it came from."""
        self.prepare(name)
        copy_file(content, str(self.path(name, kind)))
        with open_output(str(self._notes_path(name, kind))) as write:
            write(json.dumps(notes | {"sha256": _digest(content)}, indent=2).encode() + b"\n")

    def notes(self, name: str, kind: StoredKind) -> dict[str, Any]:
        """The notes, unless they or their file are missing or damaged."""
        try:
            notes = json.loads(self._notes_path(name, kind).read_bytes())
            digest = _digest(self.path(name, kind))
        except (OSError, ValueError):
            return {}
        return notes if isinstance(notes, dict) and notes.get("sha256") == digest else {}

    def _notes_path(self, name: str, kind: StoredKind) -> Path:
        return self.folder / name / f"{kind}.notes.json"


def _digest(path: Path) -> str:
    import hashlib

    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
