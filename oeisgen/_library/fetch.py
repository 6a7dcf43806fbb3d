"""Filling the cache. A file goes in only after it was read as what it should be."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NamedTuple

from oeisgen._errors import FetchError, FormatError
from oeisgen._formats.bfile_reader import NO_TERMS, survey_bfile
from oeisgen._formats.bfile_writer import file_name
from oeisgen._formats.dumps import DUMPS, DumpKind, read_dump
from oeisgen._formats.entry_reader import read_entry
from oeisgen._formats.links import bfile_links
from oeisgen._formats.text import PACKED
from oeisgen._library.cache import DUMPS_FOLDER, Cache, Kind, StoredKind
from oeisgen._library.clone import Clone
from oeisgen._numbers.integers import brief, counted

if TYPE_CHECKING:
    from oeisgen._library.client import Client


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
            download = client.download(url, body, _validators(notes, url))
            content = _inspect(name, kind, body if download else cached, url)
            remark = "" if download else ", unchanged"
            if kind == "b-file" and _is_short(content, cache.path(name, "entry")):
                remark += ", shorter than the entry's link says"
            if download:
                # With no length from the server, the content must vouch for its own end.
                if kind == "b-file" and not download.length_known and (remark or _is_torn(body)):
                    raise FetchError(f"{url}: the reply was truncated; try again")
                notes = {"url": url, "validators": download.validators}
                cache.store(name, kind, body, notes | {"synthesized": content.synthesized})
        yield Fetched(cached, content.description + remark)


def dump_from_server(kind: DumpKind, client: "Client", cache: Cache) -> Iterator[Fetched]:
    url, notes = f"{client.base_url}/{kind}.gz", cache.notes(DUMPS_FOLDER, kind)
    with TemporaryDirectory() as scratch:
        body = Path(scratch) / "body"
        download = client.download(url, body, _validators(notes, url))
        description = _inspect(kind, kind, body, url).description if download else "unchanged"
        if download:
            with body.open("rb") as file:
                vouches_for_its_end = file.read(len(PACKED)) == PACKED
            if not (download.length_known or vouches_for_its_end):
                raise FetchError(f"{url}: the reply has no length and is not packed, so may be cut")
            cache.store(DUMPS_FOLDER, kind, body, {"url": url, "validators": download.validators})
    yield Fetched(cache.path(DUMPS_FOLDER, kind), description)


def _validators(notes: dict[str, Any], url: str) -> dict[str, str]:
    return dict(notes["validators"]) if notes.get("url") == url else {}


def from_clone(name: str, clone: Clone, cache: Cache) -> Iterator[Fetched]:
    kinds: tuple[Kind, ...] = ("entry", "b-file")
    for kind in kinds:
        path = clone.path(name, kind)
        if path.exists():
            content = _inspect(name, kind, path, str(path))
            cache.store(name, kind, path, {"synthesized": content.synthesized})
            yield Fetched(cache.path(name, kind), content.description)
        elif kind == "entry":
            raise FetchError(f"{name} is not in the clone: there is no {path}; update it")
        else:
            yield Fetched(None, "the clone has no b-file")


def _inspect(name: str, kind: StoredKind, path: Path, origin: str) -> _Content:
    if path.stat().st_size == 0:
        raise FetchError(f"{origin}: it is empty")
    try:
        if kind in DUMPS:
            return _dump(kind, str(path))
        return _entry(name, str(path)) if kind == "entry" else _bfile(str(path))
    except FormatError as error:
        line = f"line {error.line}: " if error.line else ""
        raise FetchError(f"{origin}: {line}{error.reason}") from None


def _entry(name: str, path: str) -> _Content:
    entry = read_entry(path)
    if entry.sequence != name:
        raise FormatError(path, None, f"this is the entry of {entry.sequence}")
    if not (entry.texts("N") and entry.keywords):
        raise FormatError(path, None, "the entry has no name or no keywords, so it was truncated")
    return _Content(f"entry, {counted(len(entry.terms), 'term')}")


def _bfile(path: str) -> _Content:
    survey = survey_bfile(path)
    indices = survey.indices
    if not indices and not survey.synthesized:
        raise FormatError(path, None, NO_TERMS)
    extent = f"n = {brief(indices[0])}..{brief(indices[-1])}" if indices else "no terms"
    mark = ", synthesized from DATA and no further evidence" if survey.synthesized else ""
    return _Content(f"b-file, {extent}{mark}", survey.synthesized, indices[-1] if indices else None)


def _dump(kind: str, path: str) -> _Content:
    found = Counter(line.kind for line in read_dump(path))
    if kind not in found:
        raise FormatError(path, None, f"this is not the dump `{kind}`, but the other")
    return _Content(counted(found.total(), "line"))


def _is_torn(body: Path) -> bool:
    with body.open("rb") as file:
        file.seek(-1, os.SEEK_END)
        return file.read() not in b"\r\n"


def _is_short(content: _Content, entry_path: Path) -> bool:
    entry = read_entry(entry_path)
    return any(
        link.last is not None and content.last is not None and content.last < link.last
        for link in bfile_links(entry)
        if link.target == entry.sequence and not link.counts_rows
    )
