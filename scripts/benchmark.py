"""Time oeisgen beside its peers, as whole processes in one run. Exits 1 if a target is missed."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path
from subprocess import DEVNULL, check_output
from tempfile import TemporaryDirectory

from benchmark_convert import converting
from benchmark_formulas import built_ins, classics, genres, genres_tenfold
from measure import RSS_UNIT, Command, b_file, oeisgen, python, run_once
from targets import MEGABYTES, PEERS, SHARED, Target, gp, require_same, require_start, timed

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
FAR_TERM = """
from time import perf_counter
from oeisgen import A390860
start = perf_counter()
A390860()[10**100]
print(1000 * (perf_counter() - start))
"""
EXPLORING = [
    "guess A390860 --n 20000",
    "guess A357913",
    "odds risk 5000 5800 --survivors",
    "odds risk 5001..5100 5801..5900",
    "odds risk --needed 90% 1..10000",
    "odds dicewars 5001..5100 5001..5100",
]
LOOK_UPS = {
    "plain": "1,1,2,4,9,21,51,127,323,835,2188,5798",
    "affine": "4,4,7,13,28,64,154,382,970,2506,6565,17395",
    "no match": "3,11,19,40,52,97,131,202,264,377,415,590",
    "1 to 20": ",".join(map(str, range(1, 21))),
    "100 periodic terms": ",".join(str(int(n % 9 == 0)) for n in range(100)),
}
ONE_LINERS = ["a(n) = n^2", "a(n) = sigma(n)", "a(n) = sumdiv(n, d, d * eulerphi(d))"]
COSTLY_ONE_LINER = "a(n) = sum(k = 1, 20000, gcd(n, k))"
# wait4 gives only the greatest peak among a process and its children.
PEAKS_TOGETHER = """
import sys
from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage
from oeisgen._cli.app import run
status = run(sys.argv[1:])
print(getrusage(RUSAGE_SELF).ru_maxrss + getrusage(RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""

# Our arguments, PARI/GP's call, and how many times faster we must be.
CORE = [
    ("A366451 --n 5000000", "bfile_float(5000000)", 8),
    ("A357913 --n 10000000", "bfile(10000000)", 6),
    ("A365443 --rows 500 --max-digits 0", "bfile(500)", 1.3),
    ("A371949 --rows 500 --max-digits 0", "bfile(500)", 1),
    ("A390860 --n 1000", "bfile(1000)", 10),
]


def pari(sequence: str, call: str, output: Path) -> Command:
    return gp(call, output, "-s", "2000000000", str(PEERS / f"{sequence}.gp"))


def core(scratch: Path, repeats: int) -> Iterator[Target]:
    theirs, mine = scratch / "pari.txt", scratch / "oeisgen.txt"
    for arguments, call, speedup in CORE:
        name = arguments.split()[0]
        commands = {f"PARI/GP {name} {call}": pari(name, call, theirs)}
        peer, ours = timed(commands | {f"oeisgen {arguments}": b_file(arguments, mine)}, repeats)
        require_same(theirs, mine)
        yield Target("times faster", peer.seconds / ours.seconds, ">=", speedup)
        yield Target("MB", ours.megabytes, "<=", 100)


def closed_form(scratch: Path, repeats: int) -> Iterator[Target]:
    theirs, mine = scratch / "pari.txt", scratch / "oeisgen.txt"
    peer, ours = timed(
        {
            "PARI/GP A390860 bfile(1000)": pari("A390860", "bfile(1000)", theirs),
            "oeisgen A390860 --n 1000000": b_file("A390860 --n 1000000", mine),
        },
        repeats,
    )
    require_start(theirs, mine)
    yield Target("our time over its time", ours.seconds / peer.seconds, "<=", 0.2)
    probe = [sys.executable, "-c", FAR_TERM]
    yield Target("ms for a first A390860()[10**100]", float(check_output(probe)), "<=", 1)


def any_size(scratch: Path, repeats: int) -> Iterator[Target]:
    """The battle is a close one, since a foregone one needs no sum."""
    attackers = 2387 * 10**100 // 2797 + 10**50
    small, *large = timed(
        {
            "odds risk 10 8": oeisgen("odds", "risk", 10, 8),
            "30 digits against 10^100": oeisgen(
                "odds", "risk", attackers, "10^100", "--digits", 30
            ),
            "--needed 90% 10^12": oeisgen("odds", "risk", "--needed", "90%", "10^12"),
        },
        5 * repeats,
    )
    for name, cost in zip(("the digits", "the attackers"), large, strict=True):
        yield Target(f"{name} over the small battle", cost.seconds / small.seconds, "<=", 3)


def scale(scratch: Path, repeats: int) -> Iterator[Target]:
    small, large = scratch / "small.txt", scratch / "large.txt"
    for name, last in (("A366451", 5 * 10**6), ("A357913", 10**7)):
        runs = {f"{name} --n {last}": small, f"{name} --n {10 * last}": large}
        before, after = timed({f"oeisgen {run}": b_file(run, runs[run]) for run in runs}, repeats)
        require_start(small, large)
        growth = round(large.stat().st_size / small.stat().st_size, 2)
        yield Target("growth of the time", after.seconds / before.seconds, "<=", growth)
        yield Target("MB", after.megabytes, "<=", MEGABYTES)
    far = "A357913 --from 10^9 --count 1"
    [single] = timed({f"oeisgen terms {far}": oeisgen("terms", *far.split())}, repeats)
    yield Target("its time over that of 10^8 terms", single.seconds / after.seconds, "<=", 0.2)


def start(scratch: Path, repeats: int) -> Iterator[Target]:
    bare, imported, job = timed(
        {
            "a bare interpreter": python("-c", "pass"),
            "import oeisgen": python("-c", "import oeisgen"),
            "oeisgen A390860 --n 1000": b_file("A390860 --n 1000", scratch / "b.txt"),
        },
        5 * repeats,
    )
    yield Target("the import over a bare start", imported.seconds / bare.seconds, "<=", 4)
    yield Target("the b-file over a bare start", job.seconds / bare.seconds, "<=", 20)


def own(scratch: Path, repeats: int) -> Iterator[Target]:
    (source := scratch / "own.py").write_text(OWN_SEQUENCES)
    files = [scratch / f"{name}.txt" for name in ("loop", "ours", "one", "two")]
    loop, ours, one, two = timed(
        {
            "a print loop to n = 10^6": python("-c", PRINT_LOOP, files[0])._replace(
                output=files[0]
            ),
            "oeisgen, the same term(n)": b_file("Trivial --n 10^6", files[1], "--load", source),
            "oeisgen, a costly filter": b_file("Costly --n 2500", files[2], "--load", source),
            "the same, --jobs 2": b_file("Costly --n 2500 --jobs 2", files[3], "--load", source),
        },
        repeats,
    )
    require_same(*files[:2])
    require_same(*files[2:])
    yield Target("our time over the print loop's", ours.seconds / loop.seconds, "<=", 2)
    yield Target("times faster with two workers", one.seconds / two.seconds, ">=", 1.7)


def gp_one_liners(scratch: Path, repeats: int) -> Iterator[Target]:
    theirs, mine = scratch / "pari.txt", scratch / "oeisgen.txt"
    for line in ONE_LINERS:
        loop = f'{line};\nfor(n = 1, 10^6, filewrite(out, Str(n, " ", a(n))))'
        peer, ours = timed(
            {
                f"PARI/GP {line}": gp(loop, theirs, "-f"),
                "oeisgen, the same to n = 10^6": b_file("--n 10^6", mine, f"gp:{line}"),
            },
            repeats,
        )
        require_same(theirs, mine)
        yield Target("our time over that of gp's own loop", ours.seconds / peer.seconds, "<=", 1.3)


def gp_workers(scratch: Path, repeats: int) -> Iterator[Target]:
    files, program = [scratch / "one.txt", scratch / "two.txt"], f"gp:{COSTLY_ONE_LINER}"
    one, two = timed(
        {
            f"oeisgen {COSTLY_ONE_LINER}": b_file("--n 4000", files[0], program),
            "the same, --jobs 2": b_file("--n 4000 --jobs 2", files[1], program),
        },
        repeats,
    )
    require_same(*files)
    yield Target("times faster with two workers", one.seconds / two.seconds, ">=", 1.7)


def gp_memory(scratch: Path, repeats: int) -> Iterator[Target]:
    peaks = []
    for last in ("10^6", "10^7"):
        line = ["b-file", "gp:a(n) = sigma(n)", "--n", last, "-o", scratch / f"{last}.txt"]
        peak = check_output(python("-c", PEAKS_TOGETHER, *line).arguments, stderr=DEVNULL)
        peaks.append(int(peak) * RSS_UNIT / 1e6)
        yield Target(f"MB of oeisgen and gp together, to n = {last}", peaks[-1], "<=", MEGABYTES)
    yield Target("memory for ten times the terms", peaks[1] / peaks[0], "<=", 1.2)


def commands(scratch: Path, repeats: int) -> Iterator[Target]:
    (source := scratch / "own.py").write_text(OWN_SEQUENCES)
    file, load = scratch / "b_Trivial.txt", ("--load", source)
    written, printed, checked = timed(
        {
            "b-file, a trivial term(n) to n = 10^6": b_file("Trivial --n 10^6", file, *load),
            "terms, the same": oeisgen("terms", "Trivial", "--n", "10^6", *load),
            "check, the same": oeisgen("check", file, "--require-generator", *load),
        },
        repeats,
    )
    yield Target("the time of terms over b-file's", printed.seconds / written.seconds, "<=", 2)
    yield Target("the time of check over b-file's", checked.seconds / written.seconds, "<=", 3)


def exploring(scratch: Path, repeats: int) -> Iterator[Target]:
    """These have no peer; they must answer while the user waits."""
    commands = {line: oeisgen(*line.split()) for line in EXPLORING}
    plot = "plot A357913 --count 10^6"
    costs = timed(commands | {plot: oeisgen(*plot.split(), "-o", scratch / "a.svg")}, repeats)
    yield Target("seconds for the slowest", max(cost.seconds for cost in costs), "<=", 10)


def checking(scratch: Path, repeats: int) -> Iterator[Target]:
    small, large = scratch / "b999998.txt", scratch / "b999999.txt"  # no generator: format only
    for path, last in ((small, 10**6), (large, 10**7)):
        run_once(oeisgen("b-file", "A357913", "-o", path, "--count", last))
    peer, ours, ours_large = timed(
        {
            "split and int, 10^6 lines": python("-c", PLAIN_LOOP, small),
            "oeisgen check, 10^6 lines": oeisgen("check", small),
            "oeisgen check, 10^7 lines": oeisgen("check", large),
        },
        repeats,
    )
    yield Target("our time over the plain loop's", ours.seconds / peer.seconds, "<=", 2)
    yield Target("MB at 10^6 lines", ours.megabytes, "<=", 150)
    yield Target("time for ten times the lines", ours_large.seconds / ours.seconds, "<=", 12)
    yield Target("memory for ten times the lines", ours_large.megabytes / ours.megabytes, "<=", 1.2)


def formulas(scratch: Path, repeats: int) -> Iterator[Target]:
    """Real entries may not be redistributed with the project, so they come from outside."""
    if not (unpack := SHARED / "sample" / "unpack.py").is_file():
        print(f"  skipped: {unpack} is absent")
        return
    run_once(python(unpack, scratch))
    check = ["check", scratch / "entries", "--oeisdata", scratch / "oeisdata"]
    commands = {
        f"check the sample {options}": oeisgen(*check, *options.split())._replace(statuses=(0, 1))
        for options in ("--no-formulas", "", "--jobs 2")
    }
    without, one, two = timed(commands, repeats)
    yield Target(
        "the time with formulas over that without", one.seconds / without.seconds, "<=", 15
    )
    yield Target("times faster with two workers", one.seconds / two.seconds, ">=", 1.3)


def looking_up(scratch: Path, repeats: int) -> Iterator[Target]:
    dumps = [SHARED / "sample" / f"{kind}.gz" for kind in ("stripped", "names")]
    if not dumps[0].is_file():
        print(f"  skipped: {dumps[0]} is absent")
        return
    commands = {
        "zgrep through stripped.gz": Command(["zgrep", f",{LOOK_UPS['plain']},", str(dumps[0])]),
        "oeisgen index": oeisgen("index", *dumps),
    }
    commands |= {f"oeisgen lookup, {kind}": oeisgen("lookup", LOOK_UPS[kind]) for kind in LOOK_UPS}
    peer, built, *ours = timed(commands, repeats)
    yield Target("the time of the index over zgrep's", built.seconds / peer.seconds, "<=", 60)
    yield Target("MB for the index", built.megabytes, "<=", 1000)
    slowest = max(cost.seconds for cost in ours)
    yield Target("that of the slowest look-up over zgrep's", slowest / peer.seconds, "<=", 1.5)


CASES: dict[str, Callable[[Path, int], Iterator[Target]]] = {
    "core": core,
    "closed-form": closed_form,
    "any-size": any_size,
    "scale": scale,
    "start": start,
    "own": own,
    "genres": genres,
    "genres-tenfold": genres_tenfold,
    "classics": classics,
    "built-ins": built_ins,
    "gp": gp_one_liners,
    "gp-workers": gp_workers,
    "gp-memory": gp_memory,
    "commands": commands,
    "checking": checking,
    "converting": converting,
    "formulas": formulas,
    "exploring": exploring,
    "lookup": looking_up,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=CASES, help="run just this case")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    missed = 0
    for name in arguments.only or CASES:
        print(name, flush=True)
        with TemporaryDirectory() as scratch, chdir(scratch):  # where no other b-file is at hand
            os.environ["OEISGEN_CACHE"] = scratch
            for target in CASES[name](Path(scratch), arguments.repeats):
                verdict = f"{'ok' if target.met else 'MISSED'}: {target.comparison} {target.bound}"
                print(f"  {target.what:<52} {target.value:8.2f}   {verdict}")
                missed += not target.met
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
