"""Lines of JSON, each led by its checksum, so that a torn or spoilt one is known as such."""

import os
import zlib
from collections.abc import Generator
from contextlib import suppress
from typing import Any, BinaryIO

from oeisgen._output.files import sync_file, sync_folder
from oeisgen._sequence import plain_data


def record(text: str) -> bytes:
    content = text.encode()
    return b"%08x %b\n" % (zlib.crc32(content), content)


def sound_records(path: str) -> Generator[tuple[bytes, int], None, None]:
    """Each record's JSON and the byte at which it ends, up to the first unsound one."""
    end = 0
    with suppress(FileNotFoundError), open(path, "rb") as file:
        for line in file:
            content = line[9:-1]
            if line[:9] != b"%08x " % zlib.crc32(content) or not line.endswith(b"\n"):
                return
            end += len(line)
            yield content, end


def read_record(path: str) -> Any:
    """The plain data of a file with one record, or None."""
    for content, _ in list(sound_records(path)):
        with suppress(ValueError):
            return plain_data.loads(content)
    return None


def replace_records(path: str, *texts: str) -> None:
    with opened_at(f"{path}.new", 0) as file:
        write(file, b"".join(map(record, texts)))
        sync_file(file.fileno())
    os.replace(f"{path}.new", path)
    sync_folder(os.path.dirname(path))


def opened_at(path: str, size: int) -> BinaryIO:
    """For appending after `size` bytes, unbuffered: what is written survives a kill."""
    file = open(path, "ab", buffering=0)  # noqa: SIM115
    file.truncate(size)
    return file


def write(file: BinaryIO, data: bytes) -> int:
    view = memoryview(data)
    while view:
        view = view[os.write(file.fileno(), view) :]
    return len(data)
