"""Opening whatever an output path names."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from oeisgen._output.files import Write, buffered, descriptor_of
from oeisgen._output.replacement import Replacement, check_writable, new_draft
from oeisgen._output.standard import reserved_standard_output, writing_to_standard_output


def is_special(path: str) -> bool:
    """Whether this is a device or a pipe, which must be written through and never replaced."""
    if _is_standard_output(path) or path.startswith(("/dev/stderr", "/dev/fd/", "/proc/self/fd/")):
        return True  # even when redirected to a file
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def _is_standard_output(path: str) -> bool:
    """Whether the path leads to descriptor 1, as /dev/stdout does."""
    folder, name = os.path.split(path)
    if name == "1" and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
        return True
    is_link = os.path.islink(path) and os.path.exists(path)  # a loop of links does not exist
    return is_link and _is_standard_output(os.path.join(folder, os.readlink(path)))


@contextmanager
def open_output(path: str) -> Iterator[Write]:
    """A write function for a path, or for standard output if the path is "-"."""
    if path == "-" or _is_standard_output(path):
        with reserved_standard_output():
            yield from writing_to_standard_output()
    elif is_special(path):
        with (
            descriptor_of(path, path, os.O_WRONLY | os.O_APPEND) as descriptor,
            buffered(descriptor, path) as write,
        ):
            yield write
    else:
        check_writable(path)
        target = Replacement(path)
        with new_draft(path) as draft, target.writing(draft) as write:
            yield write
        if target.remarks and sys.stderr:
            with suppress(OSError):
                print(*target.remarks, sep="\n", file=sys.stderr)


def copy_file(source: str | os.PathLike[str], target: str) -> None:
    with open_output(target) as write, open(source, "rb") as file:
        while chunk := file.read(2**20):
            write(chunk)
