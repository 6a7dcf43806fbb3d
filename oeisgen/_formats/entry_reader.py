"""Entries from a file, in whichever form it holds them."""

import os
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from oeisgen._errors import FormatError
from oeisgen._findings import Finding, without_findings
from oeisgen._formats.entry import DATA_TAGS, SIGNED_DATA_TAGS, SINGLE_TAGS, Entry, scan_data
from oeisgen._formats.entry_draft import is_draft, scan_draft, skipped_text
from oeisgen._formats.entry_internal import MAX_ENTRY, TOO_LARGE, scan_internal
from oeisgen._formats.entry_json import scan_json
from oeisgen._formats.entry_page import is_page, scan_page
from oeisgen._formats.text import (
    FENCE,
    NUL_BYTES,
    STRAY_BYTE,
    Lines,
    Text,
    decode_stray_bytes,
    open_text,
    peek,
    quoted,
)

NO_ENTRY = "the file has no entry"
_FIELD = re.compile(r"\s*+%[A-Za-z](?: |$)")


def read_entries(path: str | os.PathLike[str]) -> list[Entry]:
    """Every entry in a file: the internal format, a server's text reply, JSON, a page or a draft.

    Anything that makes an entry ambiguous raises FormatError with its line; `check` finds the rest.
    """
    path = os.fspath(path)
    with open_text(path) as source:
        return list(without_findings(scan_entries(source, path)))


def read_entry(path: str | os.PathLike[str]) -> Entry:
    """The entry in a file that holds exactly one."""
    return only_entry(read_entries(path), os.fspath(path))


def only_entry(entries: list[Entry], path: str) -> Entry:
    if not entries:
        raise FormatError(path, None, NO_ENTRY)
    if len(entries) > 1:
        reason = f"the file has {len(entries)} entries; save the one that is meant by itself"
        raise FormatError(path, None, reason)
    return entries[0]


def entry_form(head: str) -> Literal["internal", "json", "page", "draft", "fenced"] | None:
    """The form of entry that a text begins like, if any."""
    if re.match(r'\s*+(\[\s*+)?\{\s*+"(?!-?[0-9]++")|\s*+(null|\[\s*+\])\s*+$', head):
        return "json"
    if re.match(r"# Greetings from |(#.*+\n|\s)*+%[A-Za-z][ \n]", head):
        return "internal"
    if any(FENCE.match(before) and _FIELD.match(line) for before, line in _neighbours(head)):
        return "fenced"
    if is_draft(head):
        return "draft"
    return "page" if is_page(head) else None


def scan_entries(source: Text, path: str, sequence: str | None = None) -> Iterator[Entry | Finding]:
    """Each entry, after the findings about how it is written. `sequence` names a nameless draft."""
    head, source = peek(source)
    form = entry_form(head)
    if form in ("internal", None):
        items = scan_internal(_noting_stray_bytes(source, path), path)
    else:
        items = _scan_whole(source, path, form, sequence)
    for item in items:
        if isinstance(item, Entry):
            yield from _ambiguities(item, path)
            yield item
        elif item.code != "final-newline":
            yield item


def _noting_stray_bytes(source: Text, path: str) -> Text:
    for item in source:
        if isinstance(item, Lines) and (stray := STRAY_BYTE.search(item.text)):
            line = item.first + item.text.count("\n", 0, stray.start())
            message = "this line is not UTF-8, and was read as Windows-1252"
            yield Finding(path, line, "warning", "stray-bytes", message)
        yield item


def _scan_whole(
    source: Text, path: str, form: str | None, sequence: str | None
) -> Iterator[Entry | Finding]:
    """JSON, pages and drafts are not uploaded as they are, so their habits do not matter."""
    text = ""
    for item in source:
        if not isinstance(item, Finding):
            text += decode_stray_bytes(item.text)
        elif item.severity == "error":
            yield item
            return
        if len(text) > MAX_ENTRY:
            yield Finding(path, None, "error", "entry-too-large", TOO_LARGE)
            return
    if form == "json":
        yield from scan_json(text, path)
    elif form == "draft":
        yield from scan_draft(text, path, sequence)
    elif form == "fenced":
        yield from scan_internal(_within_fences(text, path), path)
    else:
        lines = ("" if FENCE.match(line) else line for line in text.split("\n"))
        yield from scan_page("\n".join(lines), path)


def _neighbours(head: str) -> Iterator[tuple[str, str]]:
    return pairwise(filter(str.strip, head.split("\n"))) if "%" in head else iter(())


def _within_fences(text: str, path: str) -> Text:
    """A line of the internal format counts outside its fence too, so that none is lost."""
    is_fenced = is_entry = False
    for number, line in enumerate(text.split("\n"), 1):
        if FENCE.match(line):
            is_fenced, is_entry = not is_fenced, False
            yield Lines(number, "\n")
        elif _FIELD.match(line) or is_entry or not line.strip():
            is_entry = is_entry or (is_fenced and bool(line.strip()))
            yield Lines(number, f"{line.lstrip()}\n")
        else:
            yield skipped_text(path, number, line)


def _ambiguities(entry: Entry, path: str) -> Iterator[Finding]:
    yield from (item for item in scan_data(entry, path) if isinstance(item, Finding))
    for field in entry._fields:
        if "\0" in field.text:
            yield Finding(path, field.line, "error", "not-text", NUL_BYTES)
    for tag in SINGLE_TAGS:
        for field in entry._tagged(tag)[1:]:
            yield Finding(
                path, field.line, "error", "repeated-field", f"%{tag} may stand only once"
            )
    signed = entry.texts(SIGNED_DATA_TAGS)
    if signed and _unsigned(signed) != _unsigned(entry.texts(DATA_TAGS)):
        message = "the signed terms of %V, %W and %X are not those of %S, %T and %U"
        yield Finding(path, entry._line(SIGNED_DATA_TAGS), "error", "wrong-term", message)
    for tag, before in ("TS", "UT"):
        if "".join(entry.texts(tag)).strip() and not "".join(entry.texts(before)).strip():
            message = f"%{tag} has terms but %{before} has none, so some are missing"
            yield Finding(path, entry._line(tag), "error", "missing-field", message)
    if len(texts := entry.texts("O")) == 1 and entry.offset is None:
        message = f"the offset {quoted(texts[0])} is not one or two integers, such as 0,4"
        yield Finding(path, entry._line("O"), "error", "bad-offset", message)


def _unsigned(data: list[str]) -> str:
    return re.sub(r"[-\s]", "", "".join(data))
