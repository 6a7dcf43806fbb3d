"""What must hold for any bytes at all. The fuzzer and the tests both use this."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from oeisgen import OeisgenError, check, read_bfile, read_entries
from oeisgen._bfile.convert import Conversion
from oeisgen._formats.hints import Hints

Value = TypeVar("Value")

ENTRY = """\
%I A167179 M0001 #3 Jan 05 2026 10:00:00
%S A167179 4,6,8,
%T A167179 10,12
%N A167179 Armies for the n-th set.
%C A167179 From _A B_, Jan 05 2026: (Start)
%C A167179 Text. (End)
%H A167179 A B, <a href="/A167179/b167179.txt">Table of n, a(n) for n = 1..5</a>
%F A167179 G.f.: x.
%o A167179 (PARI) a(n)=n
%Y A167179 Cf. A390860.
%K A167179 nonn,easy
%O A167179 1,1
%A A167179 _A B_, Jan 05 2026
"""
SEEDS = [
    *(
        text.encode()
        for text in (
            "# A167179 (b-file synthesized from sequence entry)\n1 4\n2 6\n3 8\n4 10\n5 12\n",
            "3\t8 # c\r\n2  +06\r\n1 \u22124\\\n5\n0 2.7e+11\n",
            "0 4\n1 6\n2 8\n3 10\n4 12\n6 1 000\n",
            'Title\n\nn;a(n)\n1;"4"\n2;6\n;\n',
            "k,x,y\n1,4,5\n2,6,7\n",
            "4\n6\n#N/A\n1,000\n",
            "? v\n%1 = [4, 6; 8, 10]~\n",
            "Out[1]= {{1, 4}, {2, 6\\\n> 1}, {3 -> 8}, ...}",
            "array([mpz(4), 6], dtype=int64)",
            "4, 6,\n8, 10\n",
            "> x\n[1] 4 6.0\n[3] 8\ntime = 1 ms.\n",
            "Row 0: [4]\nRow 1: [6,\n8]\n...\n",
            "**Name:** x\n## Data\n```\n4, 6,\n8\n```\n**Offset:** 1\n",
            ENTRY,
            f"# Greetings from x\n\nSearch: id\nShowing 1-1 of 1\n\n{ENTRY}\n{ENTRY}",
            '{"count": 1, "results": [{"number": 167179, "id": "M1", "revision": 2, "data": "4,6",'
            ' "time": "2026-01-05T10:00:00-05:00", "name": "x", "link": ["y"], "offset": "1,1",'
            ' "keyword": "sign,tabl,cons,dead"}]}',
            "A167179 Name.\n7\n4, 6 (list;)\nOFFSET\t1,1\nKeyword\nnonn\nStatus\napproved\n",
        )
    ),
    "1 4\r\n2 6\r\n".encode("utf-16"),
]


def check_laws(data: bytes, scratch: Path) -> None:
    """Only an OeisgenError may be raised, and the readers, `check` and `--fix` must agree."""
    path, copy = scratch / "input.txt", scratch / "copy.txt"
    path.write_bytes(data)
    report = check(path, sequence="A167179", cache=scratch, time_limit=1)
    json.dumps(report.to_json())
    assert all(str(finding).isprintable() for finding in report.findings)

    bfile, entries = _attempt(read_bfile, path), _attempt(read_entries, path)
    assert bfile or entries or not report.ok, "check passed a file that cannot be read"
    for entry in entries or ():
        json.dumps(entry.to_json())
        copy.write_bytes(entry.to_text().encode(errors="replace"))
        again = _attempt(read_entries, copy)
        assert again, "an entry cannot be read back"
        assert (again[0].terms, again[0].offset) == (entry.terms, entry.offset)

    with suppress(OeisgenError):
        conversion = Conversion(str(path), None, Hints(), lambda note: None, lambda: 1)
        copy.write_bytes("".join(conversion.strict_text()).encode())
        converted = _attempt(read_bfile, copy)
        assert converted, "convert wrote what cannot be read"
        assert not bfile or converted.terms == bfile.terms

    if bfile:
        check(path, cache=scratch, fix=True)
        assert read_bfile(path) == bfile, "--fix changed the content"


def _attempt(reader: Callable[[Path], Value], path: Path) -> Value | None:
    try:
        return reader(path)
    except OeisgenError:
        return None
