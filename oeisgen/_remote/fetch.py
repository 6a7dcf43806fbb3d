"""Filling the cache. A file goes in only after it was read as what it should be."""

import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from oeisgen._errors import FetchError, FormatError
from oeisgen._formats.bfile_reader import NO_TERMS, survey_bfile
from oeisgen._formats.bfile_writer import file_name
from oeisgen._formats.entry_reader import read_entry
from oeisgen._formats.links import bfile_links
from oeisgen._integers import brief, counted
from oeisgen._remote.cache import Cache, Kind
from oeisgen._remote.clone import Clone

if TYPE_CHECKING:
    from oeisgen._remote.client import Client


class Fetched(NamedTuple):
    path: Path | None
    description: str


class _Content(NamedTuple):
    description: str
    synthesized: bool = False
    last: int | None = None


def from_server(name: str, client: "Client", cache: Cache) -> Iterator[Fetched]:
    # robots.txt allows these two routes, and forbids /search.
    routes: dict[Kind, str] = {"entry": f"{name}?fmt=json", "b-file": f"{name}/{file_name(name)}"}
    for kind, route in routes.items():
        url, cached = f"{client.base_url}/{route}", cache.path(name, kind)
        notes = cache.notes(name, kind)
        with TemporaryDirectory() as scratch:
            body = Path(scratch) / "body"
            download = client.download(
                url, body, notes["validators"] if notes.get("url") == url else {}
            )
            content = _inspect(name, kind, body if download else cached, url)
            if download:
                if kind == "b-file" and not download.length_known:
                    _require_whole(body, content, cache.path(name, "entry"), url)
                notes = {"url": url, "validators": download.validators}
                cache.store(name, kind, body, notes | {"synthesized": content.synthesized})
        yield Fetched(cached, content.description + ("" if download else ", unchanged"))


def from_clone(name: str, clone: Clone, cache: Cache) -> Iterator[Fetched]:
    kinds: tuple[Kind, ...] = ("entry", "b-file")
    for kind in kinds:
        path = clone.path(name, kind)
        if path.exists():
            content = _inspect(name, kind, path, str(path))
            cache.store(name, kind, path, {"synthesized": content.synthesized})
            yield Fetched(cache.path(name, kind), content.description)
        elif kind == "entry":
            raise FetchError(f"{name} is not in the clone: there is no {path}")
        else:
            yield Fetched(None, "the clone has no b-file")


def _inspect(name: str, kind: Kind, path: Path, origin: str) -> _Content:
    if path.stat().st_size == 0:
        raise FetchError(f"{origin}: it is empty")
    try:
        return _entry(name, str(path)) if kind == "entry" else _bfile(str(path))
    except FormatError as error:
        line = f"line {error.line}: " if error.line else ""
        raise FetchError(f"{origin}: {line}{error.reason}") from None


def _entry(name: str, path: str) -> _Content:
    entry = read_entry(path)
    if entry.sequence != name:
        raise FormatError(path, None, f"this is the entry of {entry.sequence}")
    return _Content(f"entry, {counted(len(entry.terms), 'term')}")


def _bfile(path: str) -> _Content:
    survey = survey_bfile(path)
    indices = survey.indices
    if not indices and not survey.synthesized:
        raise FormatError(path, None, NO_TERMS)
    extent = f"n = {brief(indices[0])}..{brief(indices[-1])}" if indices else "no terms"
    mark = ", synthesized from DATA and no further evidence" if survey.synthesized else ""
    return _Content(f"b-file, {extent}{mark}", survey.synthesized, indices[-1] if indices else None)


def _require_whole(body: Path, content: _Content, entry: Path, url: str) -> None:
    """With no length from the server, the last byte and the entry's link must vouch for the end."""
    with body.open("rb") as file:
        file.seek(-1, os.SEEK_END)
        ends_a_line = file.read() in b"\r\n"
    record = read_entry(entry)
    promised = [
        link.last
        for link in bfile_links(record)
        if link.target == record.sequence and link.last is not None and not link.counts_rows
    ]
    if not ends_a_line or (promised and content.last is not None and content.last < promised[0]):
        raise FetchError(f"{url}: the reply was truncated")
