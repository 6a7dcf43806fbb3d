"""How often `lookup` finds a disguised entry, and how often it is fooled: docs/performance.md.

    python scripts/lookup_study.py STRIPPED NAMES [--trials 300] [--cache DIR]

It builds an index of the dumps in a temporary folder, unless --cache names one that has it.
"""

import argparse
import random
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from operator import mul
from tempfile import TemporaryDirectory

from disguises import DOUBLED, KEEPING, LOSING, OF_TRIANGLES, Disguise, Terms
from oeisgen import build_index, lookup
from oeisgen._formats.dumps import read_dump

SHORTEST, LONGEST = 10, 20  # terms given

Entries = list[tuple[str, Terms]]


def _steps(longest: int) -> Callable[[int, random.Random], Terms]:
    return lambda count, rng: list(accumulate(rng.randint(1, longest) for _ in range(count)))


def _growing(count: int, rng: random.Random) -> Terms:
    terms = [rng.randint(1, 5)]
    while len(terms) < count:
        terms.append(terms[-1] + rng.randint(1, terms[-1] + 1))
    return terms


def _doubling(count: int, rng: random.Random) -> Terms:
    return list(accumulate(range(count - 1), lambda a, _: 2 * a + rng.randint(0, 1), initial=1))


def _products(count: int, rng: random.Random) -> Terms:
    return list(accumulate((rng.randint(2, 4) for _ in range(count)), mul))


RANDOM: dict[str, Callable[[int, random.Random], Terms]] = {
    **{f"steps of 1 to {longest}": _steps(longest) for longest in (2, 3, 5, 10, 100)},
    "steps up to the term": _growing,
    "steps that grow by 1 to 3": lambda count, rng: list(accumulate(_steps(3)(count, rng))),
    "doubled, plus 0 or 1": _doubling,
    "factors of 2 to 4": _products,
    "sorted, below 100": lambda count, rng: sorted(rng.sample(range(100), count)),
    "digits": lambda count, rng: [rng.randint(0, 9) for _ in range(count)],
}


def is_lively(terms: Terms) -> bool:
    return len(terms) >= 20 and len(set(terms[:20])) >= 16 and abs(terms[15]) >= 1000


def is_telling(terms: Terms) -> bool:
    """Its steps are of six kinds or more, unlike those of 1, 2, 3, ... or 1, 1, 1, ..."""
    return len({later - earlier for earlier, later in pairwise(terms)}) >= 6


def trials(
    entries: Entries, name: str, disguise: Disguise, rng: random.Random
) -> Iterator[tuple[str, Terms]]:
    for sequence, terms in rng.sample(entries, len(entries)):
        count = rng.randint(SHORTEST, LONGEST)
        given = (disguise(terms, count, rng) or [])[: count * (1 + (name in DOUBLED))]
        if len(given) >= SHORTEST and (name in KEEPING or is_telling(given)):
            yield sequence, given


def study(entries: Entries, triangles: set[str], cache: str, count: int, only: list[str]) -> None:
    lively = [each for each in entries if is_lively(each[1])]
    print(f"Of {count} entries in each disguise: first, and among the first ten")
    for name, disguise in (KEEPING | LOSING).items():
        if only and name not in only:
            continue
        suited = [each for each in entries if name not in OF_TRIANGLES or each[0] in triangles]
        cases = trials(lively if name in KEEPING else suited, name, disguise, random.Random(name))
        first = found = 0
        for _, (sequence, given) in zip(range(count), cases, strict=False):
            matches = [each.sequence for each in lookup(given, cache=cache)]
            first, found = first + (matches[:1] == [sequence]), found + (sequence in matches)
        print(f"  {name:26} {first / count:6.1%} {found / count:6.1%}", flush=True)
    print(f"Of {count} random sequences of each kind: with any match")
    for name, draw in RANDOM.items():
        if not only or name in only:
            rng = random.Random(name)
            lists = (draw(rng.randint(SHORTEST, LONGEST), rng) for _ in range(count))
            fooled = sum(bool(lookup(terms, cache=cache)) for terms in lists)
            print(f"  {name:26} {fooled / count:6.1%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("stripped")
    parser.add_argument("names")
    parser.add_argument("--trials", type=int, default=300)
    parser.add_argument("--cache")
    parser.add_argument("--only", action="append", default=[], metavar="ROW")
    arguments = parser.parse_args()
    entries = [
        (f"A{line.number:06}", list(map(int, line.text.split(","))))
        for line in read_dump(arguments.stripped)
        if line.text
    ]
    names = read_dump(arguments.names)
    triangles = {f"A{line.number:06}" for line in names if line.text.startswith("Triangle")}
    with TemporaryDirectory() as scratch:
        if arguments.cache is None:
            build_index(arguments.stripped, arguments.names, cache=scratch)
        study(entries, triangles, arguments.cache or scratch, arguments.trials, arguments.only)


if __name__ == "__main__":
    main()
