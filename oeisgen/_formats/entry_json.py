"""The OEIS's JSON: a bare record, a list of them, or the old wrapper with its "results"."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from oeisgen._findings import Finding
from oeisgen._formats.entry import DATA_TAGS, JSON_KEYS, ORDER, SINGLE_TAGS, Entry, Field
from oeisgen._formats.entry_internal import TOO_MANY
from oeisgen._formats.entry_writer import wrap_data
from oeisgen._formats.names import MONTHS


class _BadRecordError(Exception):
    pass


def scan_json(text: str, path: str) -> Iterator[Entry | Finding]:
    try:
        for record in _records(json.loads(text)):
            yield _from_record(record)
    except json.JSONDecodeError as error:
        message = f"the JSON is broken or truncated at column {error.colno}: {error.msg}"
        yield Finding(path, error.lineno, "error", "bad-json", message)
    except (RecursionError, ValueError):
        yield Finding(path, None, "error", "bad-json", "the JSON is too deep, or has a huge number")
    except _BadRecordError as error:
        yield Finding(path, None, "error", "bad-json", str(error))


def _records(document: object) -> list[object]:
    if isinstance(document, dict) and "results" in document:
        if document["results"] is None and document.get("count"):
            raise _BadRecordError(TOO_MANY)
        document = document["results"] or []
    if document is None:
        raise _BadRecordError(
            "the server's `null` means either no results or too many; change the search"
        )
    return document if isinstance(document, list) else [document]


def _from_record(record: object) -> Entry:
    if not isinstance(record, dict):
        raise _BadRecordError("an entry must be a JSON object")
    number, name = record.get("number"), record.get("draft")
    if type(number) is int and 0 <= number < 10**6:
        name = f"A{number:06}"
    elif not (isinstance(name, str) and name.isidentifier()):
        raise _BadRecordError('an entry needs its "number", of up to six digits')
    fields = [Field("I", _identification(record))]
    if "data" in record:
        data = wrap_data(_string(record, "data").split(","))
        fields += (Field(*pair) for pair in zip(DATA_TAGS, data, strict=False))
    for tag in ORDER:
        if (key := JSON_KEYS.get(tag)) and record.get(key) is not None:
            texts = [_string(record, key)] if tag in SINGLE_TAGS else _strings(record, key)
            fields += (Field(tag, text) for text in texts)
    return Entry(name, tuple(fields), "json", record)


def _string(record: dict[str, Any], key: str) -> str:
    value = record.get(key, "")
    if not isinstance(value, str) or re.search("[\r\n]", value):
        raise _BadRecordError(f'"{key}" must be a string of one line')
    return value


def _strings(record: dict[str, Any], key: str) -> list[str]:
    values = record[key]
    if not (isinstance(values, list) and all(isinstance(value, str) for value in values)):
        raise _BadRecordError(f'"{key}" must be a list of strings')
    return [line for value in values for line in re.split("\r\n|[\r\n]", value)]


def _identification(record: dict[str, Any]) -> str:
    parts = [_string(record, "id")]
    if type(record.get("revision")) is int:
        parts.append(f"#{record['revision']}")
        with suppress(ValueError):
            time = datetime.fromisoformat(_string(record, "time"))
            parts.append(f"{MONTHS[time.month - 1]} {time:%d %Y %H:%M:%S}")
    return " ".join(filter(None, parts))
