"""Which files a check takes, and whether each is a b-file or an entry."""

import os
import re
from collections.abc import Iterable, Iterator

from oeisgen._errors import PathError, UsageError
from oeisgen._formats.entry_reader import entry_form
from oeisgen._formats.names import is_a_number
from oeisgen._formats.text import STANDARD_INPUT, head_of, unpacked_name

_BFILE_NAME = re.compile(r"[Bb](?:[0-9]+|[0-9]{6}\W.*|[0-9]{6}_.*|_\w+)\.(?:txt|TXT)")
_SKIPPED_FOLDERS = ("__pycache__", "node_modules", "site-packages")


def find_files(paths: Iterable[str | os.PathLike[str]]) -> list[str]:
    """Each file once, in order; "-" is standard input. Finding none is an error."""
    found: dict[str, str] = {}
    for path in [os.fspath(each) for each in paths]:
        if path == "-":
            files = [STANDARD_INPUT]
        elif not os.path.isdir(path):
            if not os.path.exists(path):
                hint = f"; for a sequence, try `oeisgen verify {path}`" if is_a_number(path) else ""
                raise PathError(f"cannot read {path}: No such file or directory{hint}")
            files = [path]
        elif not (files := list(_walk(path))):
            raise UsageError(
                f"{path} has no b-file (bNNNNNN.txt) and no entry (such as ANNNNNN.seq); "
                "to check a file with another name, give its path"
            )
        for file in files:
            found.setdefault(os.path.abspath(file), file)
    if not found:
        raise UsageError(
            "there is nothing to check: give a file, a folder, or - for standard input"
        )
    return list(found.values())


def holds_entries(path: str, head: str) -> bool:
    name = unpacked_name(path)
    if _BFILE_NAME.fullmatch(name):
        return False
    return name.endswith((".seq", ".json")) or entry_form(head) is not None


def _walk(folder: str) -> Iterator[str]:
    def refuse(error: OSError) -> None:
        raise PathError(f"cannot read {error.filename}: {error.strerror}")

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(
            name for name in folders if not name.startswith(".") and name not in _SKIPPED_FOLDERS
        )
        for name in sorted(names):
            path = os.path.normpath(os.path.join(parent, name))
            # A broken link is kept, to be reported; a pipe would block.
            if (os.path.isfile(path) or not os.path.exists(path)) and _is_ours(path):
                yield path


def _is_ours(path: str) -> bool:
    name = unpacked_name(path)
    if name.startswith("."):
        return False
    if _BFILE_NAME.fullmatch(name) or re.fullmatch(r".*\.seq|A[0-9]{6}\.(txt|json)", name):
        return True
    if not name.endswith((".txt", ".json")):
        return False
    head = head_of(path)
    form = entry_form(head)
    if form == "json":
        return '"number"' in head and '"data"' in head
    return form is not None and re.search(r"\bA[0-9]{6}\b", head) is not None
