"""`fetch`, against a real HTTP server on loopback. Only the waiting is simulated."""

import gzip
import json
import os
import re
import shutil
import socket
import ssl
import sys
import threading
import time
import zlib
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

import small_oeis
from oeisgen import UsageError, __version__, check
from oeisgen._library import client
from oeisgen._library.cache import Cache

ENTRY_ROUTE, BFILE_ROUTE = "/A999999?fmt=json", "/A999999/b999999.txt"
LINK = '<a href="/A999999/b999999.txt">Table of n, a(n) for n = 1..3</a>'
RECORD = {
    "number": 999999,
    "data": "3,4",
    "name": "N.",
    "keyword": "nonn",
    "offset": "1,1",
    "link": [LINK],
}
ENTRY, BFILE = json.dumps(RECORD).encode(), b"1 3\n2 4\n3 5\n"
MODIFIED = "Mon, 05 Jan 2026 10:00:00 GMT"
POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"


def reply(body=b"", status=200, **headers):
    headers = {"Content-Length": len(body)} | {k.replace("_", "-"): v for k, v in headers.items()}
    return status, {key: value for key, value in headers.items() if value is not None}, body


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.seen.append(SimpleNamespace(path=self.path, headers=self.headers, at=server.clock()))
        replies = server.routes.get(self.path, [reply(b"<html>", 404)])
        answer = replies.pop(0) if replies[1:] else replies[0]
        if answer == "silence":
            server.silences.release()
            server.finished.wait()
            return
        status, headers, body = answer
        asked = (self.headers["If-None-Match"], self.headers["If-Modified-Since"])
        if any(value and value in headers.values() for value in asked):
            status, headers, body = 304, {}, b""
        with suppress(OSError):
            self.send_response(status)
            for key, value in headers.items():
                self.send_header(key, str(value))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(cli, monkeypatch):
    now = [0.0]
    clock = SimpleNamespace(
        time=lambda: now[-1], sleep=lambda s: now.append(now[-1] + s), monotonic=time.monotonic
    )
    monkeypatch.setattr(client, "time", clock)
    # Loading the certificates would take longer than the requests, which need none.
    no_certificates = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    monkeypatch.setattr(
        client.httpx, "Client", partial(client.httpx.Client, verify=no_certificates)
    )
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.clock, server.finished = [], clock.time, threading.Event()
        server.silences = threading.Semaphore(0)
        server.routes = {
            ENTRY_ROUTE: [reply(ENTRY, Last_Modified=MODIFIED)],
            BFILE_ROUTE: [reply(BFILE, ETag='"one"')],
        }
        server.url = url = f"http://127.0.0.1:{server.server_port}"
        server.fetch = lambda more="": cli(f"fetch a999999 --base-url {url} {more}")
        threading.Thread(target=server.serve_forever, args=(0.002,)).start()
        yield server
        server.finished.set()
        server.shutdown()


def cached(kind):
    path = Cache().path("A999999", kind)
    return path.read_bytes() if path.exists() else None


def test_a_fetch_is_polite_and_a_second_one_conditional(server):
    status, out, _ = server.fetch()
    assert (status, cached("entry"), cached("b-file")) == (0, ENTRY, BFILE)
    assert "b-file, n = 1..3" in out
    assert server.fetch().out.count("unchanged") == 2
    assert [request.path for request in server.seen] == [ENTRY_ROUTE, BFILE_ROUTE] * 2
    assert [request.at for request in server.seen] == [0, 10, 20, 30]
    assert {request.headers["User-Agent"] for request in server.seen} == {f"oeisgen/{__version__}"}
    assert server.seen[2].headers["If-Modified-Since"] == MODIFIED
    assert server.seen[3].headers["If-None-Match"] == '"one"'


STRIPPED, NAMES = (gzip.compress(text.encode()) for text in small_oeis.dumps())


def test_the_dumps_are_fetched_as_politely_and_then_indexed(server, cli):
    server.routes["/stripped.gz"] = [reply(STRIPPED, ETag='"one"', Content_Length=None)]
    server.routes["/names.gz"] = [reply(NAMES, Last_Modified=MODIFIED, Content_Encoding="gzip")]
    status, out, err = cli(f"fetch --dumps --base-url {server.url}")
    assert (status, f"stripped: {len(small_oeis.ENTRIES)} lines" in out) == (0, True)
    assert "`oeisgen index`" in err
    assert cli(f"fetch --dumps --base-url {server.url}").out.count("unchanged") == 2
    assert [(each.path, each.at) for each in server.seen] == list(
        zip(["/stripped.gz", "/names.gz"] * 2, [0, 10, 20, 30], strict=True)
    )
    assert cli("index").status == 0
    assert "A000108 Catalan's." in cli("lookup 1,2,5,14,42,132,429").out


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (reply(STRIPPED[:-9]), "cut short"),
        (reply(NAMES), "not the dump `stripped`"),
        (reply(gzip.compress(b"A000001 ,1,2,\nA000002 ,1,x,\n")), "line 2"),
        (reply(b"A000001 ,1,2,\n", Content_Length=None), "may be cut"),
        (reply(b"<html>Wait</html>"), "web page"),
        (reply(b""), "empty"),
        (reply(status=403), "403"),
    ],
)
def test_a_faulty_dump_leaves_the_old_one(server, cli, answer, words):
    server.routes |= {"/stripped.gz": [reply(STRIPPED), answer], "/names.gz": [reply(NAMES)]}
    assert cli(f"fetch --dumps --base-url {server.url}").status == 0
    status, _, err = cli(f"fetch --dumps --base-url {server.url}")
    assert (status, words in err, "oeisgen index" in err) == (1, True, False)
    assert Cache().path("dumps", "stripped").read_bytes() == STRIPPED


def test_a_fetch_needs_something_that_it_can_fetch(cli):
    assert "or --dumps" in cli("fetch").err
    assert "oeisgen index clone" in cli("fetch --dumps --oeisdata clone").err


def test_a_changed_or_damaged_file_is_fetched_again(server):
    server.fetch()
    Cache().path("A999999", "entry").write_bytes(b"damaged")
    server.routes[BFILE_ROUTE] = [reply(BFILE + b"4 6\n", ETag='"two"')]
    assert server.fetch().status == 0
    assert (cached("entry"), cached("b-file")) == (ENTRY, BFILE + b"4 6\n")


def test_check_compares_with_the_cache_and_stays_offline(server):
    server.fetch()
    Path("b999999.txt").write_text("1 3\n2 4\n3 6\n4 7\n")
    report = check("b999999.txt")
    assert report.findings[0].message.startswith("a(3) is 6, but 5 in the b-file in the cache")
    assert (report.compared["published"], len(server.seen)) == (3, 2)


def test_a_synthesized_b_file_is_marked_and_is_no_evidence(server):
    mark = b"# A999999 (b-file synthesized from sequence entry)\n"
    server.routes[BFILE_ROUTE] = [reply(mark + BFILE)]
    assert "synthesized" in server.fetch().out
    assert Cache().notes("A999999", "b-file")["synthesized"] is True
    Path("b999999.txt").write_bytes(BFILE)
    assert check("b999999.txt").compared["published"] == 2


@pytest.mark.parametrize(
    ("route", "answer", "words", "attempts"),
    [
        (BFILE_ROUTE, reply(b"no", 403), "HTTP 403", 1),
        (BFILE_ROUTE, reply(b"no", 407), "HTTP_PROXY", 1),
        (BFILE_ROUTE, reply(b"<html>", 404), "HTTP 404", 1),
        (BFILE_ROUTE, reply(b"<!DOCTYPE html>"), "web page", 1),
        (BFILE_ROUTE, reply(b"wait", Content_Type="text/html"), "HTML page", 1),
        (BFILE_ROUTE, reply(b""), "empty", 1),
        (BFILE_ROUTE, reply(b"1 3\n2 4\n", Content_Length=99), "truncated", 3),
        (BFILE_ROUTE, reply(b"1 3\n2 4\n3 5", Content_Length=None), "truncated", 1),
        (BFILE_ROUTE, reply(b"1 3\n2 4\n", Content_Length=None), "truncated", 1),
        (BFILE_ROUTE, reply(b"1 3\n3 5\n"), "line 2: n = 2 is missing", 1),
        (BFILE_ROUTE, reply(b"", 301, Location="/search"), "not followed", 1),
        (BFILE_ROUTE, reply(b"", 503), "HTTP 503", 3),
        (BFILE_ROUTE, reply(b"", 429, Retry_After=9999), "try in 9999 seconds", 1),
        (ENTRY_ROUTE, reply(ENTRY[:-9]), "broken or truncated", 1),
        (ENTRY_ROUTE, reply(b"%I A999999\n%S A999999 3,4"), "truncated", 1),
        (BFILE_ROUTE, reply(b"", 503, Retry_After=MODIFIED), "try in", 1),
        (ENTRY_ROUTE, reply(b"null"), "no results", 1),
        (ENTRY_ROUTE, reply(b'{"number": 45}'), "the entry of A000045", 1),
    ],
)
def test_a_bad_reply_is_named_and_never_cached(server, route, answer, words, attempts):
    server.fetch()
    server.seen.clear()
    server.routes[route] = [answer]
    status, _, err = server.fetch()
    assert (status, cached("entry"), cached("b-file")) == (1, ENTRY, BFILE)
    assert words in err.splitlines()[-1]
    assert sum(request.path == route for request in server.seen) == attempts


def test_a_silent_server_is_asked_three_times_and_leaves_the_cache_as_it_was(server):
    server.fetch()
    server.routes[ENTRY_ROUTE] = ["silence"]
    status, _, err = server.fetch("--timeout 0.02")
    assert (status, cached("entry"), cached("b-file")) == (1, ENTRY, BFILE)
    assert "no answer within 0.02 seconds" in err.splitlines()[-1]
    assert all(server.silences.acquire(timeout=30) for _ in range(3))  # it may lag behind
    assert [request.path for request in server.seen[2:]] == [ENTRY_ROUTE] * 3


def test_retries_wait_longer_each_time_and_heed_retry_after(server):
    server.routes[ENTRY_ROUTE][:0] = [reply(status=500), reply(status=429, Retry_After=77)]
    assert server.fetch().status == 0
    assert [request.at for request in server.seen] == [0, 20, 97, 107]


@pytest.mark.skipif(os.name == "nt", reason="needs tzset")
@pytest.mark.parametrize(
    "date",
    [
        "Thu Jan  1 00:01:17 1970",
        "Thu, 01 Jan 1970 00:01:17 GMT",
        "Thu, 01 Jan 1970 00:01:17 -0000",
        "Thursday, 01-Jan-70 00:01:17 GMT",
        "Thu, 01 Jan 1970 01:01:17 +0100",
    ],
)
def test_a_retry_after_date_does_not_depend_on_the_local_zone(server, date, request):
    request.addfinalizer(time.tzset)
    server.routes[ENTRY_ROUTE][:0] = [reply(status=429, Retry_After=date)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "EST5")
        time.tzset()
        assert server.fetch().status == 0
    assert [each.at for each in server.seen] == [0, 77, 87]


@pytest.mark.parametrize(
    ("coding", "packed"),
    [
        ("gzip", gzip.compress(BFILE)),
        ("X-GZIP", gzip.compress(BFILE[:4]) + gzip.compress(BFILE[4:])),
        ("deflate", zlib.compress(BFILE)),
        ("deflate", zlib.compress(BFILE, level=0, wbits=-zlib.MAX_WBITS)),
    ],
    ids=["gzip", "two members", "deflate", "bare deflate"],
)
def test_a_compressed_body_is_cached_only_if_it_is_whole(server, coding, packed):
    for missing in (1, 4, 8, 12):
        server.routes[BFILE_ROUTE] = [reply(packed[:-missing], Content_Encoding=coding)]
        status, _, err = server.fetch()
        assert (status, cached("b-file"), "truncated" in err) == (1, None, True)
    server.routes[BFILE_ROUTE] = [reply(packed, Content_Encoding=coding)]
    assert (server.fetch().status, cached("b-file")) == (0, BFILE)


@pytest.fixture
def closed_port(monkeypatch):
    """A port that refuses connections, in an environment with no proxy or TLS setting."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("SSL"):
            monkeypatch.delenv(name)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@pytest.mark.parametrize(
    ("name", "value", "status"),
    [
        ("ALL_PROXY", "socks5://me:secret@127.0.0.1:PORT", 2),
        ("https_proxy", "ftp://me:secret@127.0.0.1:PORT", 2),
        ("HTTP_PROXY", "http://me:secret@127.0.0.1:port", 2),
        ("HTTP_PROXY", "http://[::1", 2),
        ("NO_PROXY", "[::1]:x:y", 2),
        ("SSL_CERT_FILE", "missing.pem", 2),
        ("SSL_CERT_FILE", "empty.pem", 2),
        ("SSL_CERT_FILE", ".", 2),
        ("SSLKEYLOGFILE", "missing/keys", 2),
        ("HTTP_PROXY", "http://me:secret@127.0.0.1:PORT", 1),
        ("HTTP_PROXY", "http://127.0.0..1:PORT", 1),
        ("HTTP_PROXY", f"http://127.0.0.1:{10**30}", 1),
    ],
)
def test_a_bad_setting_is_named(cli, closed_port, monkeypatch, name, value, status):
    Path("empty.pem").touch()
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv(name, value.replace("PORT", str(closed_port)))
    # This is loopback too, but unlike 127.0.0.1 it is not exempt from the settings.
    outcome = cli(f"fetch A999999 --base-url http://127.0.0.2:{closed_port} --delay 0 --timeout 1")
    lines = outcome.err.splitlines()
    assert (outcome.status, len(lines)) == (status, 1 if status == 2 else 3)
    assert f"CHECK {name.upper()}" in lines[-1].upper()
    assert "secret" not in outcome.err


def test_a_whole_file_that_is_shorter_than_its_link_is_cached_with_a_remark(server):
    server.routes[BFILE_ROUTE] = [reply(b"1 3\n")]
    assert "shorter than the entry's link" in server.fetch().out
    assert cached("b-file") == b"1 3\n"


def test_an_endless_body_is_cut_off(server, monkeypatch):
    monkeypatch.setattr(client, "_MAX_BODY", 20)
    assert "over the limit of 20 bytes" in server.fetch().err
    assert cached("entry") is None


def test_one_failure_does_not_stop_the_others(server):
    status, out, err = server.fetch("A999998 A999999")
    assert (status, out.count("A999999:"), err.count("HTTP 404")) == (1, 2, 1)


def test_nobody_listening(cli, closed_port):
    url = f"http://127.0.0.1:{closed_port}"
    status, _, err = cli(f"fetch A999999 --base-url {url} --delay 0 --timeout 1")
    assert (status, "in each of 3 attempts" in err) == (1, True)


@pytest.mark.parametrize(
    ("url", "words"), [("https://oeis.org", "10 seconds"), ("oeis", "base URL"), ("", "base URL")]
)
def test_settings_that_are_refused_before_any_client_exists(url, words, monkeypatch):
    monkeypatch.setattr(client.httpx, "Client", None)
    with pytest.raises(UsageError, match=words):
        client.Client(url, Cache(), 1, 30, print)


@pytest.fixture
def clone():
    for folder in ("clone/seq/A999", "clone/files/A999"):
        os.makedirs(folder)
    Path("clone/seq/A999/A999999.seq").write_text(
        "%S A999999 3,4\n%N A999999 N.\n%K A999999 nonn\n%O A999999 1,1\n"
    )
    Path("b999999.txt").write_bytes(BFILE)
    return Path("clone/files/A999/b999999.txt")


def test_a_local_clone(cli, clone):
    assert "the clone has no b-file" in cli("fetch A999999 --oeisdata clone").out
    clone.write_bytes(BFILE)
    assert check("b999999.txt", oeisdata="clone").compared["published"] == 3
    assert (cli("fetch A999999 --oeisdata clone").status, cached("b-file")) == (0, BFILE)
    assert "not in the clone" in cli("fetch A999998 --oeisdata clone").err
    assert cli("fetch A999999 --oeisdata .").status == 2
    assert cli("fetch DicewarsWins --oeisdata clone").status == 2


def test_a_git_lfs_pointer_in_a_clone(cli, clone):
    clone.write_bytes(POINTER)
    status, _, err = cli("fetch A999999 --oeisdata clone")
    assert (status, cached("b-file"), "git lfs fetch" in err) == (1, None, True)
    report = check("b999999.txt", oeisdata="clone")
    assert (report.findings, report.compared["published"]) == ([], 2)


@pytest.fixture
def old_cache(root):
    """What `fetch` of version 1.0.0 made of ENTRY and BFILE, and of a synthesized b-file."""
    return shutil.copytree(root / "tests" / "stored" / "cache-1", Path("old"))


def test_check_opens_a_cache_of_format_1(cli, old_cache):
    for name in ("b999998.txt", "b999999.txt"):
        Path(name).write_bytes(BFILE)
    status, out, _ = cli(f"check b999998.txt b999999.txt --strict --cache {old_cache}")
    synthesized, whole = out.splitlines()[:2]
    assert status == 0
    assert "2 with the entry in the cache" in synthesized
    assert "with the b-file" not in synthesized
    assert "2 with the entry in the cache, 3 with the b-file in the cache" in whole


def test_fetch_uses_the_notes_in_a_cache_of_format_1(server, old_cache):
    for path in old_cache.glob("v1/A999999/*.notes.json"):  # only the server's port has changed
        path.write_text(re.sub(r"http://127\.0\.0\.1:[0-9]+", server.url, path.read_text()))
    status, out, _ = server.fetch(f"--cache {old_cache}")
    assert (status, out.count("unchanged")) == (0, 2)
    assert server.seen[0].headers["If-Modified-Since"] == MODIFIED
    assert server.seen[1].headers["If-None-Match"] == '"one"'
    assert Cache(old_cache).notes("A999998", "b-file")["synthesized"] is True
