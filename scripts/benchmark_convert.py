"""The benchmark's case for converting a large CSV file."""

from collections.abc import Iterator
from pathlib import Path

from measure import oeisgen, python
from targets import Target, require_same, timed

CSV_LOOP = """
import csv, sys
def main():
    with open(sys.argv[1], newline="") as source, open(sys.argv[2], "w") as output:
        rows = csv.reader(source)
        next(rows)
        for n, term in rows:
            print(int(n), int(term), file=output)
main()
"""


def converting(scratch: Path, repeats: int) -> Iterator[Target]:
    small, large = scratch / "small.csv", scratch / "large.csv"
    for path, last in ((small, 10**6), (large, 10**7)):
        with path.open("w") as file:
            file.write("n,a(n)\n")
            file.writelines(f"{n},{n * n + 1}\n" for n in range(1, last + 1))
    theirs, mine, more = (scratch / f"{name}.txt" for name in ("loop", "ours", "more"))
    commands = {
        "csv.reader, int and print, 10^6 rows": python("-c", CSV_LOOP, small, theirs),
        "oeisgen convert, 10^6 rows": oeisgen("convert", small, "-o", mine)._replace(output=mine),
        "oeisgen convert, 10^7 rows": oeisgen("convert", large, "-o", more)._replace(output=more),
    }
    peer, ours, ours_large = timed(commands, repeats)
    require_same(theirs, mine)
    yield Target("our time over the plain loop's", ours.seconds / peer.seconds, "<=", 3)
    yield Target("time for ten times the rows", ours_large.seconds / ours.seconds, "<=", 12)
    yield Target("memory for ten times the rows", ours_large.megabytes / ours.megabytes, "<=", 1.2)
