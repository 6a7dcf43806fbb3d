"""A local clone of the repository oeis/oeisdata."""

import os
from pathlib import Path

from oeisgen._errors import PathError
from oeisgen._formats.bfile_writer import file_name
from oeisgen._library.cache import Kind


class Clone:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        if not (self.folder / "seq").is_dir():
            raise PathError(
                f"{folder} is not a clone of oeis/oeisdata: it has no folder seq; "
                "--oeisdata or OEISGEN_OEISDATA must name the clone's top folder"
            )

    def path(self, name: str, kind: Kind) -> Path:
        if kind == "entry":
            return self.folder / "seq" / name[:4] / f"{name}.seq"
        return self.folder / "files" / name[:4] / file_name(name)
