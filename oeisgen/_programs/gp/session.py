"""One gp process, which takes jobs and replies to each."""

import json
import os
import re
import shutil
import sys
from collections.abc import Generator
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

from oeisgen._errors import HookError, PathError
from oeisgen._numbers.integers import from_decimal
from oeisgen._numbers.joined import JoinedDigits
from oeisgen._programs.child import Child, Setting
from oeisgen._programs.gp.faults import Fault, fault_in
from oeisgen._programs.gp.rewriting import Manner

_DIGITS = 38  # gp's own precision
_OPENING, _CLOSING = b"\x02", b"\x03"
_COUNTS = re.compile(rb"\w+ (\d+) (\d+) ([01])")
_SALVAGE_SECONDS = 0.5


class Reply(NamedTuple):
    text: bytes = b""  # integers between commas, or rows of them in brackets
    tried: int = 0  # terms or candidates
    is_probable: bool = False
    fault: Fault | None = None

    @property
    def values(self) -> list[Any]:
        if not self.text.startswith(b"["):
            return list(JoinedDigits(self.text))
        rows: list[list[int]] = json.loads(b"[%b]" % self.text, parse_int=from_decimal)
        return rows


class GpEndedError(HookError):
    """gp is gone; `words` tell how, as in "gp has quit"."""

    words = ""


def find_gp() -> str:
    named = os.environ.get("OEISGEN_GP")
    if path := shutil.which(os.path.expanduser(named or "gp")):
        return os.path.abspath(path)
    if named:
        raise PathError(f"OEISGEN_GP is {named}, which is no program; let it name PARI/GP's gp")
    raise PathError(
        "PARI/GP is not installed: get Debian's pari-gp, or see pari.math.u-bordeaux.fr; "
        "OEISGEN_GP can name its gp"
    )


def quoted_for_gp(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


class Session:
    """After an exception it can only be salvaged and closed."""

    def __init__(self, name: str, manner: Manner, setting: Setting) -> None:
        self._name, self._serial = name, 0
        stack = 3 * (setting.most_bytes or _memory()) // 4
        defaults = {
            "parisize": 2**25,
            "parisizemax": stack,
            "threadsizemax": stack // (os.cpu_count() or 1),
            "realprecision": _DIGITS * manner.precision,
            "factor_proven": int(manner.proves),
            "debugmem": 0,
            "breakloop": 1,  # or an interrupt would undo the job's assignments
            "histsize": 1,
        }
        options = [word for pair in defaults.items() for word in ("-D", "{}={}".format(*pair))]
        if setting.folder and not os.path.isdir(setting.folder):  # as on another machine
            setting = setting._replace(folder=None)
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

    @property
    def is_usable(self) -> bool:
        return self._child.is_running

    def begin(self, job: str) -> None:
        self._serial = serial = self._serial + 1
        self._child.send(f"oeis_do({serial}, () -> {job});\noeis_ensure({serial});\n".encode())

    def output(self) -> Generator[bytes, None, Reply]:
        """What the job prints, and in the end its reply."""
        while _OPENING not in (chunk := self._read()):
            yield chunk
        printed, _, text = chunk.partition(_OPENING)
        yield printed
        pieces = [text]
        while _CLOSING not in pieces[-1]:
            pieces.append(self._read())
        if reply := self._parsed(b"".join(pieces).partition(_CLOSING)[0]):
            return reply
        raise HookError(f"{self._name}: the program prints control characters; take that out")

    def reply(self, shows_output: bool) -> Reply:
        output = self.output()
        while True:
            try:
                printed = next(output)
            except StopIteration as end:
                reply: Reply = end.value
                return reply
            if shows_output and printed and sys.stderr:
                sys.stderr.write(printed.decode(errors="replace"))

    def salvage(self) -> Reply:
        """Break the job off, and give what it had finished."""
        self._child.interrupt()
        text, due, chunk = bytearray(), monotonic() + _SALVAGE_SECONDS, None
        while monotonic() < due and chunk != b"":
            if chunk is None:  # again, as an idle gp loses a line to the interrupt
                self._child.send(b'oeis_reply("salvaged", "");\n')
            text += (chunk := self._child.poll()) or b""
            start = text.find(_OPENING + b"salvaged")
            if start >= 0 and (end := text.find(_CLOSING, start)) >= 0:
                return self._parsed(bytes(text[start + 1 : end])) or Reply()
        return Reply()

    def _read(self) -> bytes:
        if chunk := self._child.read():
            return chunk
        gp = os.environ.get("OEISGEN_GP") or "gp"
        words = f"{gp} {self._child.fault() or 'has quit'}{self._child.last_words()}"
        error = GpEndedError(f"{self._name}: {words}")
        error.words = words
        raise error

    def _parsed(self, text: bytes) -> Reply | None:
        """None unless it is a reply to the latest job."""
        counts, strides, singles, fault = [*text.split(b"\n", 3), b"", b"", b""][:4]
        match = _COUNTS.fullmatch(counts.strip())
        if not match or int(match[1]) != self._serial or _OPENING in strides + singles:
            return None
        parts = strides.translate(None, b"Vecsmal()[] \r"), singles.translate(None, b" \r")[1:-1]
        values = b",".join(filter(None, parts))
        words = fault.decode(errors="replace").strip()
        is_probable = match[3] == b"1"
        return Reply(values, int(match[2]), is_probable, fault_in(words) if words else None)


def _memory() -> int:
    """The stack takes only as much of it as it uses."""
    try:
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    except (AttributeError, ValueError, OSError):
        return 2**32
