"""Whole processes, timed in turns. Peak memory comes from wait4, so this needs Linux or macOS."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile
from typing import NamedTuple

RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Command(NamedTuple):
    arguments: list[str]
    stdin: str = ""
    environment: tuple[tuple[str, str], ...] = ()
    output: Path | None = None  # which is removed before each run
    statuses: tuple[int, ...] = (0,)  # with which it may exit


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def oeisgen(*arguments: object) -> Command:
    return python("-m", "oeisgen", *arguments)


def python(*arguments: object) -> Command:
    return Command([sys.executable, *map(str, arguments)])


def b_file(arguments: str, output: Path, *more: object) -> Command:
    return oeisgen("b-file", *arguments.split(), "-o", output, *more)._replace(output=output)


def in_turns(commands: list[Command], repeats: int) -> list[Cost]:
    """Each command's median time and greatest memory, after one round that warms the caches."""
    rounds = [[run_once(command) for command in commands] for _ in range(repeats + 1)][1:]
    return [
        Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
        for costs in zip(*rounds, strict=True)
    ]


def run_once(command: Command) -> Cost:
    if command.output:
        command.output.unlink(missing_ok=True)
    environment = os.environ | dict(command.environment)
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    with TemporaryFile() as stdin, TemporaryFile() as output:
        stdin.write(command.stdin.encode())
        stdin.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(
            command.arguments, stdin=stdin, stdout=output, stderr=output, env=environment
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in command.statuses:
            output.seek(0)
            sys.exit(f"{' '.join(command.arguments)} failed:\n{output.read().decode()}")
    return Cost(seconds, usage.ru_maxrss * RSS_UNIT / 1e6)
