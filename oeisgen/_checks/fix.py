"""Repairs that cannot change a term."""

from collections.abc import Iterator
from typing import NamedTuple

from oeisgen._checks.discovery import holds_entries
from oeisgen._errors import FormatError, PathError
from oeisgen._findings import Finding, without_findings
from oeisgen._formats.bfile_lines import Comment
from oeisgen._formats.bfile_reader import scan_bfile
from oeisgen._formats.ending import Ending
from oeisgen._formats.entry_reader import entry_form
from oeisgen._formats.text import Text, head_of, is_packed, open_text
from oeisgen._output.replacement import remove_dead_drafts
from oeisgen._output.targets import open_output

_TEXT_HABITS = {"bom", "encoding", "line-ending"}
_BFILE_HABITS = _TEXT_HABITS.union(
    ("final-newline", "whitespace", "number-form", "inline-comment", "continued-term")
)


class Repair(NamedTuple):
    remark: str = ""  # for the summary
    cut_line: int | None = None  # it got its line feed, but its term may have been cut off


def fix_file(path: str) -> Repair:
    """Rewrite a file atomically. A b-file is left alone if any line cannot be read for certain."""
    remove_dead_drafts(path)
    head = head_of(path)
    is_entry = holds_entries(path, head)
    if (is_entry and entry_form(head) != "internal") or not (codes := _habits(path, is_entry)):
        return Repair()
    if is_packed(path):
        return Repair("; not fixed, since it is packed")
    ending, lines = Ending(), 0
    try:
        with open_output(path) as write, open_text(path) as source:
            texts = _entry_text(source) if is_entry else _bfile_text(ending.watch(source), path)
            for text in texts:
                write(text.encode("utf-8", "surrogateescape"))
                lines += text.count("\n")
    except FormatError:
        return Repair()
    return Repair(f"; fixed {', '.join(codes)}", lines if ending.open_line else None)


def _habits(path: str, is_entry: bool) -> list[str]:
    repairable = _TEXT_HABITS if is_entry else _BFILE_HABITS
    try:
        with open_text(path) as source:
            items = source if is_entry else scan_bfile(source, path)
            return sorted({item.code for item in items if isinstance(item, Finding)} & repairable)
    except PathError:  # the check that follows reports it
        return []


def _entry_text(source: Text) -> Iterator[str]:
    return (lines.text for lines in without_findings(source))


def _bfile_text(source: Text, path: str) -> Iterator[str]:
    for item in without_findings(scan_bfile(source, path)):
        yield f"{item.raw}\n" if isinstance(item, Comment) else item.strict_text()
