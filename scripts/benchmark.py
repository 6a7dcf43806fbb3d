"""Time oeisgen beside its peers, as whole processes in one run. Exits 1 if a target is missed."""

import argparse
import filecmp
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from measure import Command, Cost, in_turns, oeisgen, run_once

PEERS = Path(__file__).resolve().parent / "peers"
PLAIN_LOOP = """
import sys
def main():
    for line in open(sys.argv[1]):
        n, term = line.split()
        int(n), int(term)
main()
"""
PRINT_LOOP = """
import sys
def a(n): return n * n + 1
def main():
    with open(sys.argv[1], "w") as file:
        for n in range(1, 10**6 + 1):
            print(n, a(n), file=file)
main()
"""
OWN_SEQUENCES = """
from oeisgen import Filter, Sequence
class Trivial(Sequence):
    offset = 1
    def term(self, n): return n * n + 1
class Costly(Filter):
    def accepts(self, k): return sum(k * i % 1009 for i in range(20_000)) % 5 == 0
"""


class Target(NamedTuple):
    what: str
    value: float
    comparison: str
    bound: float

    @property
    def met(self) -> bool:
        return self.value >= self.bound if self.comparison == ">=" else self.value <= self.bound


def timed(commands: dict[str, Command], repeats: int) -> list[Cost]:
    costs = in_turns(list(commands.values()), repeats)
    for label, cost in zip(commands, costs, strict=True):
        print(f"  {label:<52} {cost.seconds:8.3f} s {cost.megabytes:6.0f} MB")
    return costs


def pari(sequence: str, last: int, output: Path) -> Command:
    if not shutil.which("gp"):
        sys.exit("PARI/GP is needed: install the package pari-gp")
    programs = [str(PEERS / "output.gp"), str(PEERS / f"{sequence}.gp")]
    script = f"bfile({last}); fileclose(out)\n"
    return Command(["gp", "-q", "-s", "2000000000", *programs], script, (("OUT", str(output)),))


def risk(scratch: Path, repeats: int) -> Iterator[Target]:
    theirs, small, large = (scratch / name for name in ("pari.txt", "small.txt", "large.txt"))
    write = ("b-file", "A390860", "--force", "-o")
    peer, ours, ours_large = timed(
        {
            "PARI/GP, A390860 to n = 1000": pari("A390860", 1000, theirs),
            "oeisgen, A390860 to n = 1000": oeisgen(*write, small, "--n", 1000),
            "oeisgen, A390860 to n = 100000": oeisgen(*write, large, "--n", 100_000),
        },
        repeats,
    )
    expected = theirs.read_bytes()
    if small.read_bytes() != expected or not large.read_bytes().startswith(expected):
        sys.exit("oeisgen and PARI/GP wrote different terms")
    yield Target("times faster than PARI/GP at n = 1000", peer.seconds / ours.seconds, ">=", 10)
    yield Target("our n = 100000 over its n = 1000", ours_large.seconds / peer.seconds, "<=", 2)
    yield Target("MB at n = 100000", ours_large.megabytes, "<=", 200)


def own(scratch: Path, repeats: int) -> Iterator[Target]:
    (source := scratch / "own.py").write_text(OWN_SEQUENCES)
    files = [scratch / f"{name}.txt" for name in ("loop", "ours", "one", "two")]
    write = ("b-file", "--load", source, "--force", "-o")
    loop, ours, one, two = timed(
        {
            "a print loop to n = 10^6": Command([sys.executable, "-c", PRINT_LOOP, str(files[0])]),
            "oeisgen, the same term(n)": oeisgen(*write, files[1], "Trivial", "--n", 10**6),
            "oeisgen, a costly filter": oeisgen(*write, files[2], "Costly", "--n", 2500),
            "the same, --jobs 2": oeisgen(*write, files[3], "Costly", "--n", 2500, "--jobs", 2),
        },
        repeats,
    )
    require_same(*files[:2])
    require_same(*files[2:])
    yield Target("our time over the print loop's", ours.seconds / loop.seconds, "<=", 2)
    yield Target("times faster with two workers", one.seconds / two.seconds, ">=", 1.7)


def require_same(first: Path, second: Path) -> None:
    if not filecmp.cmp(first, second, shallow=False):
        sys.exit(f"{first.name} and {second.name} differ")


def streaming(scratch: Path, repeats: int) -> Iterator[Target]:
    write = ("b-file", "A357913", "--force", "-o", scratch / "b.txt", "--n")
    small, large = timed(
        {f"oeisgen, A357913 to n = {last}": oeisgen(*write, last) for last in (10**6, 10**7)},
        repeats,
    )
    yield Target("memory for ten times the file", large.megabytes / small.megabytes, "<=", 1.2)


def checking(scratch: Path, repeats: int) -> Iterator[Target]:
    small, large = scratch / "b999998.txt", scratch / "b999999.txt"  # no generator: format only
    for path, last in ((small, 10**6), (large, 10**7)):
        run_once(oeisgen("b-file", "A357913", "-o", path, "--count", last))
    peer, ours, ours_large = timed(
        {
            "split and int, 10^6 lines": Command([sys.executable, "-c", PLAIN_LOOP, str(small)]),
            "oeisgen check, 10^6 lines": oeisgen("check", small),
            "oeisgen check, 10^7 lines": oeisgen("check", large),
        },
        repeats,
    )
    yield Target("our time over the plain loop's", ours.seconds / peer.seconds, "<=", 2)
    yield Target("MB at 10^6 lines", ours.megabytes, "<=", 150)
    yield Target("time for ten times the lines", ours_large.seconds / ours.seconds, "<=", 12)
    yield Target("memory for ten times the lines", ours_large.megabytes / ours.megabytes, "<=", 1.2)


CASES: dict[str, Callable[[Path, int], Iterator[Target]]] = {
    "risk": risk,
    "own": own,
    "streaming": streaming,
    "checking": checking,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=CASES, help="run just this case")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    missed = 0
    for name in arguments.only or CASES:
        print(name, flush=True)
        with TemporaryDirectory() as scratch:
            for target in CASES[name](Path(scratch), arguments.repeats):
                verdict = f"{'ok' if target.met else 'MISSED'}: {target.comparison} {target.bound}"
                print(f"  {target.what:<52} {target.value:8.2f}   {verdict}")
                missed += not target.met
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
