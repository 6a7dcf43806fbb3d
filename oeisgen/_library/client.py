"""Polite downloads: spaced, conditional, bounded in time and size, and retried a few times."""

import hashlib
import math
import os
import re
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import NamedTuple

import httpx
from filelock import FileLock

from oeisgen import __version__
from oeisgen._errors import FetchError, UsageError
from oeisgen._findings import one_line
from oeisgen._library.cache import Cache
from oeisgen._output.files import naming

_CRAWL_DELAY = 10.0  # seconds, from robots.txt
_ATTEMPTS = 3
_LONGEST_WAIT = 120.0  # seconds that a Retry-After may ask for
_PATIENCE = 20  # time-outs that one whole body may take, however steadily it drips
_MAX_BODY = 200 * 10**6  # bytes
_OTHER_WAY = "try again later, or read a clone with --oeisdata"
_REASONS = {
    403: f"the server refuses access; {_OTHER_WAY}",
    404: "the server has no such file",
    407: "the proxy in HTTP_PROXY or ALL_PROXY wants a password",
}
_PROXY_VARIABLES = "(?i:(http|https|all|no)_proxy)"
_TLS_VARIABLES = "SSL_CERT_FILE|SSL_CERT_DIR|SSLKEYLOGFILE"


class Download(NamedTuple):
    validators: dict[str, str]  # request headers that ask whether it has changed since
    length_known: bool  # otherwise a dropped connection looks like the end


class _PassingError(Exception):
    """A failure that another attempt may not meet."""

    def __init__(self, reason: str, wait: float = 0) -> None:
        super().__init__(reason)
        self.wait = wait


class Client:
    def __init__(
        self,
        base_url: str,
        cache: Cache,
        delay: float | None,
        timeout: float,
        tell: Callable[[str], None],
    ) -> None:
        delay = _CRAWL_DELAY if delay is None else delay
        try:
            url = httpx.URL(base_url)
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host or url.query or url.userinfo:
            raise UsageError(f"the base URL must be like https://oeis.org, not {base_url!r}")
        if not delay >= _CRAWL_DELAY and f".{url.host.rstrip('.')}".endswith(".oeis.org"):
            raise UsageError(
                f"oeis.org asks for {_CRAWL_DELAY:.0f} seconds between requests; leave out --delay"
            )
        if math.isnan(delay + timeout):
            raise UsageError("the delay and the time-out must be numbers")
        self.base_url = base_url.rstrip("/")
        self._delay, self._timeout, self._tell = delay, timeout, tell
        self._stamp = cache.prepare("hosts") / hashlib.sha256(url.netloc).hexdigest()[:16]
        trust_env = url.host not in ("localhost", "127.0.0.1", "::1")  # no proxy for loopback
        self._suspects = _advice(_PROXY_VARIABLES, _TLS_VARIABLES) if trust_env else ""
        headers = {"User-Agent": f"oeisgen/{__version__}", "Accept-Encoding": "gzip"}
        try:
            self._http = httpx.Client(headers=headers, timeout=timeout, trust_env=trust_env)
        except OSError as error:
            reason = f"cannot set up TLS: {error.strerror}"
            raise UsageError(reason + _advice(_TLS_VARIABLES)) from None
        except (ImportError, ValueError, httpx.InvalidURL) as error:
            reason = f"cannot use the proxy setting: {one_line(str(error)).rstrip('.')}"
            raise UsageError(reason + _advice(_PROXY_VARIABLES)) from None

    def close(self) -> None:
        self._http.close()

    def download(self, url: str, target: Path, validators: Mapping[str, str]) -> Download | None:
        """Save the body in `target`; None means that it has not changed."""
        # One lock and one clock for each host, so that parallel runs keep the spacing too.
        with FileLock(f"{self._stamp}.lock"):
            gap = self._delay
            for attempt in range(1, _ATTEMPTS + 1):
                self._wait_for(gap)
                try:
                    return self._attempt(url, target, validators)
                except _PassingError as error:
                    reason, gap = one_line(str(error)), max(error.wait, self._delay * 2**attempt)
                    if error.wait > _LONGEST_WAIT:
                        raise FetchError(f"{url}: {reason}; try in {gap:.0f} seconds") from None
                    if attempt < _ATTEMPTS:
                        self._tell(f"{url}: {reason}; trying again")
                finally:
                    self._stamp.write_text(repr(time.time()))
        advice = self._suspects or f"; {_OTHER_WAY}"
        raise FetchError(f"{url}: {reason}, in each of {_ATTEMPTS} attempts{advice}")

    def _wait_for(self, gap: float) -> None:
        remaining = 0.0
        with suppress(OSError, ValueError):
            remaining = min(gap, float(self._stamp.read_text()) + gap - time.time())
        if remaining >= 1:
            self._tell(f"Waiting {remaining:.0f} s between requests.")
        time.sleep(max(0, remaining))

    def _attempt(self, url: str, target: Path, validators: Mapping[str, str]) -> Download | None:
        try:
            with self._http.stream("GET", url, headers=validators) as response:
                if response.status_code == 304 and validators:
                    return None
                _require_success(url, response)
                self._save(url, response, target)
        except httpx.TimeoutException:
            raise _PassingError(f"no answer within {self._timeout:g} seconds") from None
        except (httpx.RemoteProtocolError, httpx.ReadError, zlib.error) as error:
            raise _PassingError(f"the reply was truncated ({error})") from None
        except (httpx.HTTPError, UnicodeError, OverflowError) as error:  # a bad host or port too
            raise _PassingError(f"no connection ({error})") from None
        headers = response.headers
        asks = {"If-None-Match": "ETag", "If-Modified-Since": "Last-Modified"}
        return Download(
            {
                ask: value
                for ask, key in asks.items()
                if (value := headers.get(key)) and value.isascii()
            },
            "Content-Length" in headers or "Transfer-Encoding" in headers,
        )

    def _save(self, url: str, response: httpx.Response, target: Path) -> None:
        seconds = _PATIENCE * self._timeout
        deadline = time.monotonic() + seconds
        with naming(str(target)), target.open("wb") as file:
            for chunk in _unpacked(response):
                file.write(chunk)
                if file.tell() > _MAX_BODY:
                    raise FetchError(f"{url}: the body is over the limit of {_MAX_BODY} bytes")
                if time.monotonic() > deadline:
                    raise FetchError(f"{url}: the body took over {seconds:g} s; raise --timeout")


def _advice(*patterns: str) -> str:
    """The names of the variables that are set; a value may hold a password."""
    names = [name for name in sorted(os.environ) if re.fullmatch("|".join(patterns), name)]
    return f"; check {' and '.join(names)}" if names else ""


def _unpacked(response: httpx.Response) -> Iterator[bytes]:
    """httpx would unpack it too, but takes a stream that is cut short for a whole one."""
    if not re.search("(?i)gzip|deflate", response.headers.get("Content-Encoding", "")):
        yield from response.iter_raw()
        return
    stream = None
    for chunk in response.iter_raw():
        while chunk:
            if stream is None or stream.eof:  # gzip may have several members
                has_header = chunk[0] == 0x1F or chunk[0] & 0x0F == zlib.DEFLATED  # gzip's, zlib's
                stream = zlib.decompressobj(32 + zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
            yield stream.decompress(chunk)
            chunk = stream.unused_data
    if stream and not stream.eof:
        raise zlib.error("its compressed stream does not end")


def _require_success(url: str, response: httpx.Response) -> None:
    status = response.status_code
    if status == 429 or status >= 500:
        wait = _seconds_until(response.headers.get("Retry-After", ""))
        raise _PassingError(f"HTTP {status}, the server is busy or failing", wait)
    if 300 <= status < 400 and "Location" in response.headers:
        where = one_line(response.headers["Location"][:200])
        raise FetchError(
            f"{url}: HTTP {status}, a redirect to {where}, which is not followed; "
            "if the server has moved, give --base-url"
        )
    if status != 200:
        raise FetchError(f"{url}: HTTP {status}, {_REASONS.get(status, 'an unexpected status')}")
    if "html" in response.headers.get("Content-Type", "").lower():
        raise FetchError(
            f"{url}: the server sent an HTML page, perhaps a challenge, and no data; {_OTHER_WAY}"
        )


def _seconds_until(retry_after: str) -> float:
    if retry_after.isascii() and retry_after.isdigit():
        return float(retry_after)
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(retry_after)  # the asctime form names no zone
        return date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time()
    return 0
