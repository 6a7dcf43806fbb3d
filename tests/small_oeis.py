"""A small OEIS of made-up entries, as dumps and as a clone."""

import gzip
import random
from math import comb
from pathlib import Path
from typing import NamedTuple

from oeisgen import A000005, A000040, A000045
from oeisgen._numbers.integers import to_decimals


class Made(NamedTuple):
    name: str
    offset: int
    terms: list


def _growing(rng, signed=False):
    terms = [rng.randint(1, 9)]
    while len(terms) < 40:
        terms.append(2 * abs(terms[-1]) + rng.randint(1, abs(terms[-1]) + 5))
        terms[-1] *= rng.choice([-1, 1]) if signed else 1
    return terms


def _made():
    rng = random.Random(1)
    yield "A000005", Made("Counts of divisors.", 1, A000005().first(100))
    yield "A000027", Made("Counting.", 1, list(range(1, 70)))
    yield "A000040", Made("Primes.", 1, A000040().first(58))
    yield "A000045", Made("Rabbits.", 0, A000045().first(40))
    yield "A000108", Made("Catalan's.", 0, [comb(2 * n, n) // (n + 1) for n in range(30)])
    for i, offset in enumerate((0, 1, 3, -2)):
        yield f"A90000{i}", Made("Growing.", offset, _growing(rng))
        yield f"A90001{i}", Made("Signed.", offset, _growing(rng, signed=True))
        yield f"A90002{i}", Made("Triangle.", offset, [rng.randint(1, 999) for _ in range(120)])
        runs = [[rng.randint(0, 1 + n // 8)] * rng.randint(1, 6) for n in range(110)]
        yield f"A90003{i}", Made("Slow.", offset, [term for run in runs for term in run][:300])
        rising = sorted(rng.sample(range(1, 260), 220))
        yield f"A90004{i}", Made("Dense.", offset, rising)
    yield "A900050", Made("Few <b>known</b> $terms$.", 1, [1093, 3511, 10**40 + 7])
    yield "A900051", Made("Spread.", 0, [x for term in _growing(rng) for x in (term, 0, 0)])
    yield "A900052", Made("Ones.", 0, [1] * 60)


ENTRIES = dict(_made())


def entry_text(sequence, name, offset, terms):
    data = ",".join(to_decimals(terms))
    lines = ["%I", f"%S {data}", f"%N {name}", "%K nonn", f"%O {offset},1", "%A _Your Name_"]
    return "".join(f"{line[:2]} {sequence}{line[2:]}\n" for line in lines)


def dumps(entries=ENTRIES):
    """The texts of `stripped` and `names`."""
    stripped = [f"{key} ,{','.join(map(str, each.terms))},\n" for key, each in entries.items()]
    names = [f"{key} {each.name}\n" for key, each in entries.items()]
    return ["# A heading\n# of two lines\n" + "".join(lines) for lines in (stripped, names)]


def write_dumps(folder, entries=ENTRIES):
    paths = [Path(folder, "stripped.gz"), Path(folder, "names.gz")]
    for path, text in zip(paths, dumps(entries), strict=True):
        path.write_bytes(gzip.compress(text.encode()))
    return paths


def write_clone(folder):
    for sequence, each in ENTRIES.items():
        path = Path(folder, "seq", sequence[:4], f"{sequence}.seq")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(entry_text(sequence, *each))
    return Path(folder)
