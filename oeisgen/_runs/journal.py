"""The terms of one definition so far, as b-file lines, with a log of how many of them are sound."""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from itertools import islice
from time import monotonic
from typing import NamedTuple

from oeisgen._deadline import NEVER
from oeisgen._errors import UsageError
from oeisgen._formats.bfile_writer import data_lines
from oeisgen._numbers.packed import Digits
from oeisgen._output.files import sync_file
from oeisgen._runs.flusher import Flusher
from oeisgen._runs.records import (
    opened_at,
    read_record,
    record,
    replace_records,
    sound_records,
    write,
)
from oeisgen._sequence import plain_data
from oeisgen._sequence.block import Block
from oeisgen._sequence.loop import SavePoint
from oeisgen._sequence.method import Batch

VERSION = 2
_FILES = ("log", "terms", "position", "published")

_COMMIT_SECONDS = 0.5
_SYNC_SECONDS = 10  # what a power cut may cost
_SAVE_POINT_SHARE = 10  # a large one is saved less often, to take this part of the time at most
_READ = 2**18  # bytes


class Mark(NamedTuple):
    """The first `size` bytes of the terms file hold so many terms, and have this CRC-32."""

    terms: int = 0
    size: int = 0
    crc: int = 0
    trusted: int = 0  # how many of the terms were copied from a b-file, and not computed


class Journal:
    """Opening drops a torn tail."""

    def __init__(self, folder: str, sequence: str, offset: int) -> None:
        self.folder, self._offset = folder, offset
        self.terms_path, self._log_path = self._path("terms"), self._path("log")
        self.mark, self._lengths, log_size = recover(folder)
        if not log_size:
            discard(folder)
            os.makedirs(folder, exist_ok=True)
        self.save_point = self._saved_save_point = self._read_save_point()
        with ExitStack() as files:
            self._terms = files.enter_context(opened_at(self.terms_path, self.mark.size))
            self._log = files.enter_context(opened_at(self._log_path, log_size))
            if not log_size:
                header = {"version": VERSION, "sequence": sequence, "offset": offset}
                log_size = write(self._log, record(json.dumps(header)))
            self._flusher = files.enter_context(closing(Flusher(self.terms_path)))
            self._files = files.pop_all()
        # Each is one value, so that an interrupt cannot split it.
        self._whole = self.mark, len(self._lengths)
        self._committed = self._whole, log_size
        now = monotonic()
        self._commit_at = self._save_point_at = now + _COMMIT_SECONDS
        self._sync_at = now + _SYNC_SECONDS

    def saved(self) -> Iterator[Block]:
        """The terms so far: by rows, if their lengths were noted."""
        n, lengths, left = self._offset, list(self._lengths), self.mark.size
        with open(self.terms_path, "rb") as file:
            for row, length in enumerate(lengths, self._offset):
                yield Block(n, _terms(b"".join(islice(file, length))), row)
                n += length
            while left and not lengths:
                lines = file.read(min(left, _READ))
                lines += b"" if lines.endswith(b"\n") else file.readline()
                block = Block(n, _terms(lines))
                n, left = block.last + 1, left - len(lines)
                yield block

    def lacks_row(self, row: int | None) -> bool:
        return row == self._offset + len(self._lengths)

    def append(self, block: Block, trusted: bool, note_row: bool) -> None:
        """With `note_row`, the block is a row whose length could not be known otherwise."""
        count, size, crc, on_trust = self.mark
        for lines in data_lines(block.first, block.terms):
            size, crc = size + write(self._terms, lines), zlib.crc32(lines, crc)
        added = len(block.terms)
        self.mark = Mark(count + added, size, crc, on_trust + added * trusted)
        self._flusher.keep_up_with(size)
        if note_row and not block.ends_row:
            return
        if note_row:
            self._lengths.append(added)
        self._whole = self.mark, len(self._lengths)

    def note_order(self, reason: str | None) -> None:
        """At once, so that no later run jumps past terms that depend on the order of calls."""
        if reason != self.save_point.in_order:
            self.save_point = self.save_point._replace(in_order=reason)
            self._commit_save_point()

    def commit_if_due(self) -> None:
        if (now := monotonic()) >= self._commit_at:
            self._commit_terms(sync=now >= self._sync_at)
            if now >= self._save_point_at:
                began = monotonic()
                self._commit_save_point()
                self._save_point_at = began + _SAVE_POINT_SHARE * (monotonic() - began)
            self._commit_at = now + _COMMIT_SECONDS

    def commit(self) -> None:
        if not self._log.closed:
            self._commit_terms(sync=True)
            self._commit_save_point()

    @property
    def committed(self) -> int:
        """How many terms a later run would find."""
        return self._committed[0][0].terms

    @property
    def has_work(self) -> bool:
        return self.committed > 0 or self._saved_save_point.has_batches

    def note_published(self, indices: range, origin: range) -> None:
        """The file with these indices is our own work, on top of one that had those of `origin`."""
        ends = [indices.start, indices.stop, origin.start, origin.stop]
        replace_records(self._path("published"), plain_data.dumps(ends))

    def origin_of(self, indices: range) -> range:
        """Those of a file's indices that are not this journal's own work."""
        match read_record(self._path("published")):
            case [indices.start, indices.stop, int(start), int(stop)]:
                return range(start, stop)
        return indices

    def close(self) -> None:
        self._files.close()

    def _path(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def _commit_terms(self, sync: bool) -> None:
        whole, ((_, noted), log_size) = self._whole, self._committed
        if whole != self._committed[0]:
            entry = whole[0]._asdict() | {"rows": self._lengths[noted : whole[1]]}
            self._log.truncate(log_size)  # in case a failed write left half a record
            log_size += write(self._log, record(json.dumps(entry, separators=(",", ":"))))
            self._committed = whole, log_size
        if sync:
            sync_file(self._terms.fileno())
            sync_file(self._log.fileno())
            self._sync_at = monotonic() + _SYNC_SECONDS

    def _commit_save_point(self) -> None:
        if (save_point := self.save_point) != self._saved_save_point:
            # It replaces the record of work that is now in the terms, so those must be safe first.
            self._commit_terms(sync=True)
            batches = [[batch.start, batch.stop, [*batch.values]] for batch in save_point.batches]
            text = plain_data.dumps([batches, *save_point[1:]])
            replace_records(self._path("position"), text)
            self._saved_save_point = save_point

    def _read_save_point(self) -> SavePoint:
        match read_record(self._path("position")):
            case [[*batches], *others]:  # of which format 1 has two
                found = (Batch(start, stop, values, NEVER) for start, stop, values in batches)
                return SavePoint(tuple(found), *others)
        return SavePoint()


def recover(folder: str) -> tuple[Mark, list[int], int]:
    """The last mark that the terms bear out, the lengths of their rows, and the log's size then."""
    mark, lengths, log_size = Mark(), [], 0
    records = sound_records(os.path.join(folder, "log"))
    with suppress(FileNotFoundError, StopIteration), closing(records):
        header, end = next(records)
        if (version := json.loads(header).get("version")) not in (1, VERSION):
            raise UsageError(
                f"{folder} is a checkpoint of format {version}, from a later oeisgen; "
                "upgrade, or give it up with --restart"
            )
        with open(os.path.join(folder, "terms"), "rb") as terms:
            log_size = end
            for content, end in records:
                entry = json.loads(content)
                claim, crc = Mark(*(entry[name] for name in Mark._fields)), mark.crc
                while chunk := terms.read(min(_READ, max(0, claim.size - terms.tell()))):
                    crc = zlib.crc32(chunk, crc)
                if (terms.tell(), crc) != (claim.size, claim.crc):
                    break
                mark, log_size = claim, end
                lengths += entry["rows"]
    return mark, lengths, log_size


def upgrade(folder: str) -> None:
    """From format 1, whose records this format reads as they are."""
    log = os.path.join(folder, "log")
    if records := [content.decode() for content, _ in sound_records(log)]:
        header = json.dumps(json.loads(records[0]) | {"version": VERSION})
        replace_records(log, header, *records[1:])


def discard(folder: str) -> None:
    """Remove a journal, and nothing that someone else has put into its folder."""
    for name in (*_FILES, *(f"{name}.new" for name in _FILES), "terms.draft"):
        with suppress(OSError):
            os.unlink(os.path.join(folder, name))
    with suppress(OSError):
        os.rmdir(folder)


def _terms(lines: bytes) -> Digits:
    return Digits(lines.decode().split()[1::2])
