"""One gp process, which takes jobs and replies to each."""

import json
import os
import re
import shutil
import sys
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

from oeisgen._errors import HookError, PathError
from oeisgen._findings import one_line
from oeisgen._numbers.integers import from_decimal
from oeisgen._programs.child import Child, Setting
from oeisgen._programs.gp.rewriting import Manner

DIGITS = 38  # gp's own precision
NO_GP = (
    "PARI/GP is not installed: get Debian's pari-gp, or see pari.math.u-bordeaux.fr; "
    "OEISGEN_GP can name its gp"
)

_OPENING, _CLOSING = b"\x02", b"\x03"
_SALVAGE_SECONDS = 0.5
_LONGEST_FAULT = 300  # characters
_KINDS = {
    "t_REAL": "the real",
    "t_FRAC": "the fraction",
    "t_POL": "the polynomial",
    "t_SER": "the series",
    "t_VEC": "the vector",
    "t_INT": "the integer",
}


class Fault(NamedTuple):
    kind: str  # gp's name for the error, or "value"
    words: str  # as they follow a call, as in "a(3) failed: ..."


class Reply(NamedTuple):
    values: list[Any]
    tried: int = 0  # candidates
    is_probable: bool = False
    fault: Fault | None = None


def find_gp() -> str:
    named = os.environ.get("OEISGEN_GP")
    if path := shutil.which(os.path.expanduser(named or "gp")):
        return os.path.abspath(path)
    raise PathError(f"OEISGEN_GP is {named}, which is no program; {NO_GP}" if named else NO_GP)


def quoted_for_gp(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


class Session:
    """After an exception it can only be salvaged and closed."""

    def __init__(self, name: str, manner: Manner, setting: Setting) -> None:
        self._name, self._serial, self._unread = name, 0, b""
        stack = 3 * (setting.most_bytes or _memory()) // 4
        defaults = {
            "parisize": 2**25,
            "parisizemax": stack,
            "threadsizemax": stack // (os.cpu_count() or 1),
            "realprecision": DIGITS * manner.precision,
            "factor_proven": int(manner.proves),
            "debugmem": 0,
            "breakloop": 0,
            "histsize": 1,
        }
        options = [word for pair in defaults.items() for word in ("-D", "{}={}".format(*pair))]
        try:
            # -f skips the gprc, which may add colours and wrap long numbers.
            self._child = Child([find_gp(), "-q", "-f", *options], setting, has_input=True)
        except PathError as error:  # as on a worker that lacks gp
            raise HookError(f"{name}: {error}") from None
        except OSError as error:
            raise HookError(f"{name}: gp cannot start: {error}") from None
        self._child.send(Path(__file__).with_name("driver.gp").read_bytes())
        self._child.send(b"oeis_proves = %d;\n" % manner.proves)
        self.close = self._child.close

    def begin(self, job: str) -> None:
        self._serial += 1
        self._child.send(f"oeis_do({self._serial}, () -> {job});\n".encode())

    def output(self) -> Generator[bytes, None, Reply]:
        """What the job prints, and in the end its reply."""
        chunk, self._unread = self._unread, b""
        while _OPENING not in chunk:
            yield chunk
            chunk = self._read()
        printed, _, text = chunk.partition(_OPENING)
        yield printed
        pieces = [text]
        while _CLOSING not in pieces[-1]:
            pieces.append(self._read())
        try:
            return _parsed(b"".join(pieces).partition(_CLOSING)[0])[1]
        except ValueError:
            raise HookError(f"{self._name}: the program prints control characters") from None

    def reply(self, shows_output: bool) -> Reply:
        output = self.output()
        while True:
            try:
                printed = next(output)
            except StopIteration as end:
                reply: Reply = end.value
                return reply
            if shows_output and printed.strip() and sys.stderr:
                sys.stderr.write(printed.decode(errors="replace"))

    def salvage(self) -> Reply:
        """Break the job off, and give what it had finished."""
        self._child.interrupt()
        self._child.send(b'\noeis_reply(0, "");\n')
        text, opening, due = bytearray(), _OPENING + b"[0, ", monotonic() + _SALVAGE_SECONDS
        while monotonic() < due and (chunk := self._child.poll()) != b"":
            text += chunk or b""
            start = text.find(opening)
            if start >= 0 and (end := text.find(_CLOSING, start)) >= 0:
                with suppress(ValueError):
                    order, reply = _parsed(bytes(text[start + 1 : end]))
                    return reply if order == self._serial else Reply([])
        return Reply([])

    def _read(self) -> bytes:
        if chunk := self._child.read():
            return chunk
        fault = self._child.fault() or "has quit"
        raise HookError(f"{self._name}: gp {fault}{self._child.last_words()}")


def _parsed(text: bytes) -> tuple[int, Reply]:
    """With the number of the job that it tells of."""
    vector, _, fault = text.decode(errors="replace").partition("\n")
    _, order, tried, is_probable, values = json.loads(vector, parse_int=from_decimal)
    return order, Reply(values, tried, bool(is_probable), _fault(fault) if fault.strip() else None)


def _fault(text: str) -> Fault:
    kind, _, message = text.strip().partition(" ")
    message = " ".join(message.removeprefix('error("').removesuffix('")').split()).rstrip(".")
    message = one_line(message[:_LONGEST_FAULT]) + "..." * (len(message) > _LONGEST_FAULT)
    if not (match := re.match(r"user error: oeis(_row)? (\w+) (.*)", message)):
        return Fault(kind, f"failed in gp: {message}")
    wanted, value = "a vector" if match[1] else "an integer", match[3]
    value = value if len(value) <= 50 else f"{value[:30]}...{value[-15:]}"
    words = f"gives {_KINDS.get(match[2], f'the {match[2]}')} {value}, not {wanted}"
    if match[2] == "t_POL":
        words += "; gp takes an unknown name for a variable"
    elif match[2] in ("t_VEC", "t_INT"):
        words += "; say what it gives with --shape"
    return Fault("value", words)


def _memory() -> int:
    """The stack takes only as much of it as it uses."""
    try:
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    except (AttributeError, ValueError, OSError):
        return 2**32
