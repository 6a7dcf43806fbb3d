"""The benchmark's cases for formulas as SEQ, and for the built-ins that share their sieves."""

import csv
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import geometric_mean

from measure import Command, b_file, oeisgen, run_once
from oeisgen import names
from targets import MEGABYTES, SHARED, Target, gp, require_same, timed

GENRES = SHARED / "peers" / "genres.tsv"
STACK = "-s", "2000000000"
# Ten times the terms would take hours for the others among the filters and sums.
TENFOLD = """
    divisor-sum multiplicative digit-filter prime-values prime-pattern small-sum binomial-sum
"""
# For a search whose terms thin out, ten times the size is that of its candidates.
TENFOLD_SEARCHES = {"sigma-filter": "--search-to 37000000"}
CLASSICS = {
    "A000010": "forfactored(n = 1, N, put(n[1], eulerphi(n)))",
    "A000203": "forfactored(n = 1, N, put(n[1], sigma(n)))",
    "A005117": "c = 0; forsquarefree(k = 1, 2*N, put(c++, k[1]); if(c == N, break))",
}
PARTITIONS = "v = Vec(1/eta(x + O(x^(N+1)))); for(n = 0, N, put(n, v[n+1]))"


@contextmanager
def one_core() -> Iterator[None]:
    """Where the system can see to that. Child processes inherit it."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def _genres() -> list[list[str]]:
    """They are not the project's own, so they come from outside."""
    if not GENRES.is_file():
        print(f"  skipped: {GENRES} is absent")
        return []
    with GENRES.open(encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


def _beside_gp(label: str, loop: str, ours: Command, repeats: int) -> tuple[float, float]:
    """How many times faster we are, and our memory."""
    theirs = Path("pari.txt").resolve()
    with one_core():
        peer, own = timed(
            {f"PARI/GP {label}": gp(loop, theirs, *STACK), f"oeisgen {label}": ours}, repeats
        )
    require_same(theirs, ours.output or theirs.parent)
    return peer.seconds / own.seconds, own.megabytes


def genres(scratch: Path, repeats: int) -> Iterator[Target]:
    speedups = []
    for name, formula, offset, last, loop in _genres():
        ours = b_file(f"--offset {offset} --n {last} --max-digits 0", scratch / "b.txt", formula)
        speedup, megabytes = _beside_gp(name, f"N = {last}; {loop}", ours, repeats)
        speedups.append(speedup)
        yield Target("times faster", speedup, ">=", 1)
        yield Target("MB", megabytes, "<=", MEGABYTES)
    if speedups:
        yield Target("times faster in the geometric mean", geometric_mean(speedups), ">=", 5)


def genres_tenfold(scratch: Path, repeats: int) -> Iterator[Target]:
    for name, formula, offset, last, _ in _genres():
        size = TENFOLD_SEARCHES.get(name, f"--n {10 * int(last)}")
        if name in (*TENFOLD.split(), *TENFOLD_SEARCHES):
            cost = run_once(
                b_file(f"--offset {offset} {size} --max-digits 0", scratch / "b.txt", formula)
            )
            yield Target(
                f"MB for {name} {size}, in {cost.seconds:.1f} s", cost.megabytes, "<=", MEGABYTES
            )


def classics(scratch: Path, repeats: int) -> Iterator[Target]:
    for name, loop in CLASSICS.items():
        ours = b_file(f"{name} --n 5000000", scratch / "b.txt")
        yield Target(
            "times faster", _beside_gp(name, f"N = 5*10^6; {loop}", ours, repeats)[0], ">=", 3
        )
    ours = b_file("A000041 --n 50000", scratch / "b.txt")
    speedup, _ = _beside_gp("A000041", f"N = 50000; {PARTITIONS}", ours, repeats)
    yield Target("our time over its time", 1 / speedup, "<=", 2)


def built_ins(scratch: Path, repeats: int) -> Iterator[Target]:
    output = scratch / "b.txt"
    commands = {"A390860 --n 1000": b_file("A390860 --n 1000", output)}
    commands |= {
        name: oeisgen("b-file", name, "-o", output)._replace(output=output) for name in names()
    }
    with one_core():
        yardstick, *others = timed(commands, 3 * repeats)
    slowest = max(cost.seconds for cost in others)
    yield Target("the slowest default b-file over the first", slowest / yardstick.seconds, "<=", 2)
