"""What goes into the index, gathered from dumps, clones and entries."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from oeisgen._errors import FormatError, PathError, UsageError
from oeisgen._findings import Tell
from oeisgen._formats.dumps import DUMPS, read_dump
from oeisgen._formats.entry_reader import entry_form, read_entries
from oeisgen._formats.names import is_a_number
from oeisgen._formats.text import head_of
from oeisgen._numbers.integers import to_decimals

Advance = Callable[[str, float], None]  # what is being done, and the part of it that is done

# A clone has some 400000 files, which the full reader would take many minutes over.
_PLAIN_ENTRY = re.compile(
    rb"%I A([0-9]{6}).*+\n%S A\1 ([-0-9,]++)\n(?:%T A\1 ([-0-9,]++)\n)?(?:%U A\1 ([-0-9,]++)\n)?"
    rb"%N A\1 (.*+)\n(?:%[CDHFeptoYK] A\1.*+\n)*+%O A\1 (-?[0-9]{1,18})(?:,[0-9]++)?\n"
    rb"(?:%[AE] A\1.*+\n)*+"
)
_PLAIN_DATA = re.compile(rb"-?[0-9]++(?:,-?[0-9]++)*+")


@dataclass(slots=True)
class Record:
    """`data` has commas between its terms. Dumps do not tell the offset."""

    data: str = ""
    name: str = ""
    offset: int | None = None


Records = dict[int, Record]  # by the digits of the A-number


def gather(paths: Iterable[str], advance: Advance, tell: Tell) -> tuple[Records, list[str]]:
    """The entries that have terms, in order, and the faults of the files that were left out.

    Where two sources have an entry, the later counts.
    """
    records: Records = {}
    faults: list[str] = []
    for path in paths:
        if not os.path.isdir(path):
            _add_file(records, path, advance, tell)
            continue
        dumps = [each for kind in DUMPS for each in _dump_in(Path(path), kind)]
        for dump in dumps:
            _add_dump(records, dump, advance, tell)
        if not dumps or Path(path, "seq").is_dir():
            faults += _add_folder(records, path, advance, tell)
    records = {number: records[number] for number in sorted(records) if records[number].data}
    if faults and not records:
        raise UsageError(f"there are no terms to index, as no file could be read: {faults[0]}")
    if not records:
        raise UsageError("there are no terms to index; they are in `stripped`, and not in `names`")
    return records, faults


def _dump_in(folder: Path, kind: str) -> list[str]:
    """The newer, if it is there both packed and unpacked."""
    found = [path for path in (folder / kind, folder / f"{kind}.gz") if path.is_file()]
    return [str(max(found, key=os.path.getmtime))] if found else []


def _add_file(records: Records, path: str, advance: Advance, tell: Tell) -> None:
    if os.path.isfile(path) and entry_form(head_of(path)):
        tell(f"Read {entries(_add_entries(records, path))} from {path}.")
    else:
        _add_dump(records, path, advance, tell)


def _add_dump(records: Records, path: str, advance: Advance, tell: Tell) -> None:
    doing, count, what = f"reading {os.path.basename(path)}", 0, ""
    size = os.path.getsize(path) if os.path.isfile(path) else 1
    for kind, number, text in read_dump(path, lambda done: advance(doing, done / size)):
        record, count = records.setdefault(number, Record()), count + 1
        if kind == "names":
            record.name, what = text, "names"
            continue
        if not _begin_alike(record.data, text):
            record.offset = None
        record.data, what = text, "terms"
    tell(f"Read the {what} of {entries(count)} from {path}.")


def _begin_alike(first: str, second: str) -> bool:
    return first.startswith(second) or second.startswith(first)


def _add_folder(records: Records, folder: str, advance: Advance, tell: Tell) -> list[str]:
    """One faulty file among so many must not cost the whole index."""
    advance(f"listing {folder}", 0)
    paths, count, faults = sorted(_entry_files(folder)), 0, []
    if not paths:
        raise UsageError(f"{folder} has no file `stripped`, `names` or ANNNNNN.seq")
    for done, path in enumerate(paths):
        advance(f"reading {folder}", done / len(paths))
        try:
            count += _add_plain_entry(records, path) or _add_entries(records, path)
        except (FormatError, PathError) as error:
            faults.append(str(error))
    tell(f"Read {entries(count)} from {folder}.")
    return faults


def _entry_files(folder: str) -> Iterator[str]:
    within = os.path.join(folder, "seq")
    for parent, _, names in os.walk(within if os.path.isdir(within) else folder):
        yield from (os.path.join(parent, name) for name in names if name.endswith(".seq"))


def _add_plain_entry(records: Records, path: str) -> bool:
    """If it is just as the server exports it."""
    try:
        match = _PLAIN_ENTRY.fullmatch(Path(path).read_bytes())
        if match is None:
            return False
        lines = list(filter(None, match.group(2, 3, 4)))
        data = b"".join(lines)
        if not (all(line.endswith(b",") for line in lines[:-1]) and _PLAIN_DATA.fullmatch(data)):
            return False
        records[int(match[1])] = Record(data.decode(), match[5].decode(), int(match[6]))
    except (OSError, UnicodeDecodeError):
        return False
    return True


def _add_entries(records: Records, path: str) -> int:
    numbered = [each for each in read_entries(path) if is_a_number(each.sequence)]
    for entry in numbered:
        data = ",".join(to_decimals(entry.terms))
        records[int(entry.sequence[1:])] = Record(data, entry.name, entry.offset)
    return len(numbered)


def entries(count: int) -> str:
    return f"{count} {'entry' if count == 1 else 'entries'}"
