"""Ways to disguise an entry's terms, each written plainly from its definition.

`lookup_study.py` and the tests measure `lookup` with them. Each takes all of DATA, and gives a list
of which the caller takes the beginning, or None if the disguise does not suit these terms.
"""

import random
from collections.abc import Callable
from itertools import accumulate, groupby, pairwise
from math import comb
from operator import mul

Terms = list[int]
Disguise = Callable[[Terms, int, random.Random], Terms | None]  # with the number of terms wanted


def divisors(n: int) -> list[int]:
    return [d for d in range(1, n + 1) if n % d == 0]


def binomial(a: Terms, sign: int = 1) -> Terms:
    return [sum(sign ** (n - k) * comb(n, k) * a[k] for k in range(n + 1)) for n in range(len(a))]


def inverse_moebius(a: Terms) -> Terms:
    return [sum(a[d - 1] for d in divisors(n)) for n in range(1, len(a) + 1)]


def moebius(a: Terms) -> Terms:
    b: Terms = []
    for n, term in enumerate(a, 1):
        b.append(term - sum(b[d - 1] for d in divisors(n)[:-1]))
    return b


def euler(a: Terms) -> Terms:
    sums, b = inverse_moebius([n * term for n, term in enumerate(a, 1)]), [1]
    for n in range(1, len(a) + 1):
        b.append(sum(sums[k - 1] * b[n - k] for k in range(1, n + 1)) // n)
    return b


def inverse_euler(a: Terms) -> Terms:
    sums: Terms = []
    for n, term in enumerate(a, 1):
        sums.append(n * term - sum(sums[k - 1] * a[n - k - 1] for k in range(1, n)))
    return [total // n for n, total in enumerate(moebius(sums), 1)]


def invert(a: Terms, sign: int = 1) -> Terms:
    b: Terms = []
    for n, term in enumerate(a):
        b.append(term + sign * sum(a[k] * b[n - 1 - k] for k in range(n)))
    return b


def record_places(a: Terms) -> Terms:
    return [n for n, term in enumerate(a) if all(term > earlier for earlier in a[:n])]


def first_occurrences(a: Terms) -> Terms:
    places: Terms = []
    while len(places) + 1 in a:
        places.append(a.index(len(places) + 1) + 1)
    return places


def rows(a: Terms) -> list[Terms]:
    return [a[n * (n + 1) // 2 :][: n + 1] for n in range(len(a)) if comb(n + 2, 2) <= len(a)]


def _in_the_middle(a: Terms, count: int, rng: random.Random) -> Terms:
    return a[rng.randint(1, max(1, len(a) - count)) :]


def _affine(a: Terms, count: int, rng: random.Random) -> Terms:
    factor, constant = rng.choice([-1, 1]) * rng.randint(2, 9), rng.randint(-20, 20)
    return [factor * term + constant for term in a]


def _one_wrong(a: Terms, count: int, rng: random.Random) -> Terms:
    place = rng.randrange(count)
    return [*a[:place], a[place] + rng.choice([-1, 1]) * rng.randint(1, 9), *a[place + 1 :]]


def _complement(a: Terms) -> Terms | None:
    rises = a[0] > 0 and all(x < y for x, y in pairwise(a))
    return [k for k in range(1, min(a[-1], 400)) if k not in a] if rises else None


def _dirichlet_square(a: Terms) -> Terms | None:
    """If a(1) is 0, its first 20 terms would tell of only four or so of the entry's."""
    square = [sum(a[d - 1] * a[n // d - 1] for d in divisors(n)) for n in range(1, len(a) + 1)]
    return square if a[0] else None


def _of(transform: Callable[[Terms], Terms | None], reads: int | None = None) -> Disguise:
    return lambda a, count, rng: transform(a if reads is None else a[: count + reads])


# Each of these leaves enough of any entry to find it by.
KEEPING: dict[str, Disguise] = {
    "at the start": _of(list),
    "in the middle": _in_the_middle,
    "negated": _of(lambda a: [-term for term in a]),
    "alternating signs": _of(lambda a: [(-1) ** n * term for n, term in enumerate(a)]),
    "random signs": lambda a, count, rng: [rng.choice([-1, 1]) * term for term in a],
    "plus a constant": lambda a, count, rng: list(map(rng.randint(1, 20).__add__, a)),
    "affine": _affine,
    "zeros between": _of(lambda a: [each for term in a for each in (term, 0)]),
    "zeros and signs": _of(
        lambda a: [x for n, term in enumerate(a) for x in (0, (-1) ** n * term)]
    ),
    "one wrong term": _one_wrong,
    "partial sums": _of(lambda a: list(accumulate(a))),
    "differences": _of(lambda a: [y - x for x, y in pairwise(a)]),
    "partial products": _of(lambda a: list(accumulate(a, mul)) if all(a) else None, 0),
    "binomial": _of(binomial, 0),
    "inverse binomial": _of(lambda a: binomial(a, -1), 0),
    "Euler": _of(euler, 0),
    "inverse Euler": _of(inverse_euler, 0),
    "Moebius": _of(moebius, 0),
    "inverse Moebius": _of(inverse_moebius, 0),
    "invert": _of(invert, 0),
    "inverse invert": _of(lambda a: invert(a, -1), 0),
    "even bisection": _of(lambda a: a[::2]),
    "odd bisection": _of(lambda a: a[1::2]),
    "interleaved with noise": lambda a, count, rng: [
        each for term in a for each in (term, rng.randint(1, 999))
    ],
    "convolution square": _of(
        lambda a: [sum(map(mul, a[: n + 1], a[n::-1])) for n in range(len(a))], 0
    ),
    "Dirichlet square": _of(_dirichlet_square, 0),
    "records": _of(lambda a: [a[n] for n in record_places(a)]),
}
# These make the same list of most entries that grow, so they are tried on those that they suit.
LOSING: dict[str, Disguise] = {
    "record positions": _of(lambda a: [n + 1 for n in record_places(a)]),
    "first occurrences": _of(first_occurrences),
    "positions of 1": _of(lambda a: [n for n, term in enumerate(a, 1) if term == 1]),
    "run lengths": _of(lambda a: [len(list(run)) for _, run in groupby(a)][:-1]),
    "complement": _of(_complement),
    "row sums": _of(lambda a: [sum(row) for row in rows(a)]),
    "second column": _of(lambda a: [row[1] for row in rows(a)[1:]]),
    "main diagonal": _of(lambda a: [row[-1] for row in rows(a)]),
}
# Half of the terms of these are the entry's.
DOUBLED = ("zeros between", "zeros and signs", "interleaved with noise")
OF_TRIANGLES = ("row sums", "second column", "main diagonal")
