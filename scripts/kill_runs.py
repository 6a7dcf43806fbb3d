"""Kill runs at random moments. The old file must stay whole, and the new one be the same.

Each round extends a b-file with a comment, and is killed and run again until it finishes. No
worker, gp or other program may outlive a run.
"""

import argparse
import os
import random
import shlex
import subprocess
import sys
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from typing import NamedTuple

SEQUENCES = """
from itertools import count
from oeisgen import Array, Filter, Sequence, Triangle

def toil(x):
    return sum(x * i % 1009 for i in range(5000))

class Terms(Sequence):
    offset = 0
    def term(self, n): return toil(n) - n

class Search(Filter):
    def accepts(self, k): return toil(k) % 5 == 0

class Stateful(Sequence):
    offset = 1
    def generate_from(self, state):
        x = state or 1
        while True:
            x += toil(x)
            yield x, x

class Greedy(Filter):
    sums = set()
    def accepts(self, k):
        is_new = toil(k) % 9973 not in self.sums
        self.sums.add(toil(k) % 9973)
        return is_new

class Ragged(Triangle):
    offset = 1
    def row(self, n): return [toil(n + k) for k in range(n % 7)]

class Grid(Array):
    offset = 1
    def cell(self, n, k): return toil(n * k + n)
"""

PROGRAMS = {
    "own.py": SEQUENCES,
    "toil.gp": """
toil(x) = sum(i = 1, 5000, x * i % 1009);
a(n) = toil(n) - n;
isok(k) = toil(k) % 5 == 0;
""",
    "ranges.py": """
import sys
for n in range(int(sys.argv[1]), int(sys.argv[2])):
    toil = sum(n * i % 1009 for i in range(5000))
    if sys.argv[3] == "terms":
        print(n, toil - n)
    elif toil % 5 == 0:
        print(n)
""",
}
RANGES = f"exec:{shlex.quote(sys.executable)} -S ranges.py {{start}} {{stop}}"
MARK = "OEISGEN_KILL_RUNS"  # in the environment of a run, and so of all that it starts


class Case(NamedTuple):
    name: str
    terms: int
    options: str = ""
    form: str = ""  # options that the old file needs too


CASES = [
    Case("Terms", 6000),
    Case("Search", 2500, "--jobs 2"),
    Case("A357913", 3_000_000),
    Case("Stateful", 6000),
    Case("Ragged", 12_000, "--jobs 2"),
    Case("Grid", 6000, "--trust-existing"),
    Case("Search", 1200),
    Case("Greedy", 600, "--jobs 2"),
    Case("toil.gp:a", 3000),
    Case("toil.gp:isok", 1200, "--jobs 2"),
    Case("gp:a(n) = sigma(n)", 2_000_000),
    Case(f"{RANGES} terms", 6000, "--jobs 2"),
    Case(f"{RANGES} hits", 1000, form="--shape filter"),
]


class Trial:
    """One case, with its old file and the outcome of an uninterrupted run."""

    def __init__(self, case: Case, folder: Path) -> None:
        self.case, self._folder, self._target = case, folder, folder / "b.txt"
        for name, text in PROGRAMS.items():
            (folder / name).write_text(text)
        self._target.unlink(missing_ok=True)
        self._run(["--count", "50", "--comment", "An earlier file."], None)
        self._old = self._target.read_bytes()
        began = perf_counter()
        self._extend(None)
        self._seconds, self._whole = perf_counter() - began, self._target.read_bytes()

    def round(self, chance: random.Random, most_kills: int) -> int:
        """How many kills it took."""
        self._target.write_bytes(self._old)
        kills = 0
        while not self._extend(chance.uniform(0, self._seconds) if kills < most_kills else None):
            kills += 1
            if self._target.read_bytes() not in (self._old, self._whole):
                sys.exit(f"{self.case}: a kill damaged the file")
        if self._target.read_bytes() != self._whole:
            sys.exit(f"{self.case}: the resumed run wrote another file")
        if leftovers := {path.name for path in self._folder.iterdir()} - {"b.txt", *PROGRAMS}:
            sys.exit(f"{self.case}: the finished run left {leftovers}")
        return kills

    def _extend(self, seconds: float | None) -> bool:
        return self._run(["--count", str(self.case.terms), *self.case.options.split()], seconds)

    def _run(self, options: list[str], seconds: float | None) -> bool:
        """Whether the run finished."""
        command = [sys.executable, "-m", "oeisgen", "b-file", self.case.name, "--load", "own.py"]
        command += ["-o", "b.txt", *self.case.form.split(), *options]
        environment, errors = os.environ | {MARK: str(self._folder)}, None
        with subprocess.Popen(
            command, cwd=self._folder, stderr=subprocess.PIPE, env=environment
        ) as process:
            try:
                errors = process.communicate(timeout=seconds)[1]
            except subprocess.TimeoutExpired:
                process.kill()
                process.communicate(timeout=60)  # its workers hold the pipe
        if errors is not None and process.returncode:
            sys.exit(f"{self.case} failed:\n{errors.decode()}")
        if left := survivors(str(self._folder)):
            sys.exit(f"{self.case}: the processes {left} have outlived the run")
        return errors is not None


def marked(mark: str) -> list[int]:
    """The processes with this value of MARK. Only Linux shows them."""
    found = []
    for path in Path("/proc").glob("[0-9]*/environ"):
        with suppress(OSError):
            if f"{MARK}={mark}".encode() in path.read_bytes().split(b"\0"):
                found.append(int(path.parent.name))
    return found


def survivors(mark: str) -> list[int]:
    """Those that do not end within a few seconds."""
    due = perf_counter() + 10
    while (left := marked(mark)) and perf_counter() < due:
        sleep(0.01)
    return left


def kill_runs(cases: list[Case], kills: int, seed: int) -> int:
    """The number of rounds that it took."""
    chance, trials = random.Random(seed), {}
    share = -(-kills // max(1, len(cases)))  # so that every case has its turn
    with TemporaryDirectory() as folder:
        for rounds, case in enumerate(cycle(cases), start=1):
            if case not in trials:
                trials[case] = Trial(case, Path(folder))
            kills -= trials[case].round(chance, min(kills, share))
            if not kills:
                return rounds
    raise ValueError("there are no cases")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--only", default="", help="the cases with this in their name, as gp or exec"
    )
    arguments = parser.parse_args()
    cases = [case for case in CASES if arguments.only in case.name]
    rounds = kill_runs(cases, arguments.kills, arguments.seed)
    print(f"{arguments.kills} kills in {rounds} rounds: every file was right, and no process left")


if __name__ == "__main__":
    main()
