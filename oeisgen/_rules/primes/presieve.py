"""A sieve of those k at which some polynomial has a small prime factor."""

import threading
from math import gcd, prod

import gmpy2
import numpy as np
from flint import fmpz_poly, nmod_poly

from oeisgen._deadline import check_clock
from oeisgen._numbers.columns import Flags, progressions
from oeisgen._numbers.primes import Integers, primes_between

MOST_SIEVED = 2**25  # prime; the product of two residues is then exact in a float too

_WHEEL = (2, 3, 5, 7)
_LEAST_ROW = 2**18  # flags, for a further prime in the wheel to pay
_LEAST_SLICED = 96  # multiples; fewer are struck out together with those of other primes
_STRUCK = np.array(False)  # quicker to assign than Python's own
_LEAST_NON_RESIDUE = 200  # is below this, for each prime that is sieved with
_CACHED = 2**13  # numbers in an array that stays in the processor's cache


class Presieve:
    """It keeps the roots of its polynomials modulo each prime, as far as they have been needed."""

    def __init__(self, polynomials: list[fmpz_poly]) -> None:
        self._polynomials, self._lock = polynomials, threading.Lock()
        self._bound = _WHEEL[-1] + 1
        self._primes = self._roots = np.empty(0, np.int64)

    def survivors(self, start: int, stop: int, bound: int) -> Integers:
        """The k in order at which no value has a prime factor below the bound, which is over 7."""
        wheel, residues = 1, [0]
        for p in _WHEEL:
            if wheel > 1 and (stop - start) // (wheel * p) < _LEAST_ROW:
                break
            lifted = (start + c + wheel * i for i in range(p) for c in residues)
            residues = [k - start for k in lifted if all(f(k) % p for f in self._polynomials)]
            wheel *= p
        primes, roots = self._roots_below(bound)
        small = [(p, k) for p in _WHEEL if wheel % p for k in range(p) if self._vanishes(k, p)]
        primes = np.concatenate([np.array([p for p, _ in small], np.int64), primes])
        roots = np.concatenate([np.array([k for _, k in small], np.int64), roots])
        inverses, rows = _inverses(wheel, primes), [np.empty(0, np.int64)]
        for first in (start + c for c in residues if start + c < stop):
            check_clock()
            starts = (roots - first) % primes * inverses % primes
            rows.append(first + wheel * _unstruck(len(range(first, stop, wheel)), primes, starts))
        return np.sort(np.concatenate(rows)) if rows[2:] else rows[-1]

    def _vanishes(self, k: int, p: int) -> bool:
        return prod(int(f(k)) for f in self._polynomials) % p == 0

    def _roots_below(self, bound: int) -> tuple[Integers, Integers]:
        with self._lock:
            if bound > self._bound:
                end = min(max(bound, self._bound * 9 // 8), MOST_SIEVED)
                fresh = primes_between(self._bound, end)
                pairs = [roots_modulo(each, fresh) for each in self._polynomials]
                primes, roots = (np.concatenate(column) for column in zip(*pairs, strict=True))
                order = primes.argsort(kind="stable")
                self._primes = np.concatenate([self._primes, primes[order]])
                self._roots, self._bound = np.concatenate([self._roots, roots[order]]), end
            count = self._primes.searchsorted(bound)
            return self._primes[:count], self._roots[:count]


def _unstruck(size: int, primes: Integers, starts: Integers) -> Integers:
    flags = np.ones(size, np.bool_)
    sliced = primes.searchsorted(size // _LEAST_SLICED)
    for start, p in zip(starts[:sliced].tolist(), primes[:sliced].tolist(), strict=True):
        flags[start::p] = _STRUCK
    primes, starts = primes[sliced:], starts[sliced:]
    several = primes.searchsorted(size)
    for first in range(0, several, 2**12):  # so that their multiples take little memory
        some, own = (each[first : min(first + 2**12, several)] for each in (primes, starts))
        flags[progressions(own, some, (size - own + some - 1) // some)] = False
    flags[starts[several:][starts[several:] < size]] = False
    return np.flatnonzero(flags)


def _inverses(number: int, primes: Integers) -> Integers:
    """Modulo primes that do not divide it: (1 + t*p)/number, for the t that makes that whole."""
    if number > 2**10:
        return _powers(_residues(number, primes), primes - 2, primes)
    table = np.array(
        [-pow(r, -1, number) % number if gcd(r, number) == 1 else 0 for r in range(number)]
    )
    return (1 + table.take(primes % number) * primes) // number  # type: ignore[no-any-return]


def _residues(number: int, primes: Integers) -> Integers:
    if abs(number) < 2**62:
        return number % primes
    return np.array([number % p for p in primes.tolist()], np.int64)


def roots_modulo(polynomial: fmpz_poly, primes: Integers) -> tuple[Integers, Integers]:
    """Each odd prime as often as it has a root, and those. The coefficients share no factor."""
    coefficients = list(map(int, polynomial.coeffs()))
    is_plain = (_residues(coefficients[-1], primes) != 0) & (len(coefficients) <= 3)
    pairs = [
        (p, int(root))
        for p in primes[~is_plain].tolist()
        for root, _ in nmod_poly(coefficients, p).roots()
    ]
    found = [np.array(pairs, np.int64).reshape(-1, 2).T]
    primes = primes[is_plain]
    if len(coefficients) == 2:
        b, a = coefficients
        roots = _residues(-b, primes) * _inverses(a, primes) % primes
        found.append(np.stack([primes, roots]))
    elif len(coefficients) == 3:
        c, b, a = coefficients
        primes, roots = _square_roots(b * b - 4 * a * c, primes)
        inverses, shifts = _inverses(2 * a, primes), _residues(-b, primes)
        found += [
            np.stack([primes, (shifts + each) * inverses % primes]) for each in (roots, -roots)
        ]
    both = np.concatenate(found, axis=1)
    return both[0], both[1]


def _square_roots(number: int, primes: Integers) -> tuple[Integers, Integers]:
    """The primes modulo which it is a square, and a root modulo each, by Tonelli and Shanks."""
    primes = primes[_is_square(number, primes)]
    squares, two_power = _residues(number, primes), (primes - 1) & (1 - primes)
    odd, room = (primes - 1) // two_power, np.frexp(two_power)[1] - 1
    half = _powers(squares, odd // 2, primes)
    roots = half * squares % primes
    errors = half * roots % primes  # root^2 = square*error, and its order divides 2^(room - 1)
    left = np.flatnonzero(errors > 1)
    p, errors, room = primes[left], errors[left], room[left]
    unit = _powers(_non_residues(p), odd[left], p)  # its order is 2^room
    while len(left):
        factors = np.where(_squared(errors, room - 2, p) == 1, 1, unit)
        roots[left] = roots[left] * factors % p
        errors = errors * (factors * factors % p) % p
        kept = np.flatnonzero(errors != 1)
        left, p, errors, room = left[kept], p[kept], errors[kept], room[kept] - 1
        unit = unit[kept] ** 2 % p
    return primes, roots


def _is_square(number: int, primes: Integers) -> Flags:
    """By quadratic reciprocity, a prime's residue modulo 4 times the number tells that."""
    if 0 < (period := 4 * abs(number)) < len(primes):
        symbols = np.array([gmpy2.kronecker(number, r) if r % 2 else 0 for r in range(period)])
        return symbols.take(primes % period) >= 0
    return _powers(_residues(number, primes), primes // 2, primes) <= 1


def _squared(values: Integers, times: Integers, primes: Integers) -> Integers:
    values, left = values.copy(), np.arange(len(values))
    for done in range(int(times.max())):
        left = left[times[left] > done]
        values[left] = values[left] ** 2 % primes[left]
    return values


def _non_residues(primes: Integers) -> Integers:
    """For primes that are 1 modulo 4: there q is a square modulo p just if p is one modulo q."""
    found = np.where(primes % 8 == 5, 2, 0)
    for q in primes_between(3, _LEAST_NON_RESIDUE).tolist():
        if not len(left := np.flatnonzero(found == 0)):
            break
        is_square = np.zeros(q, np.bool_)
        is_square[np.arange(q) ** 2 % q] = True
        found[left[~is_square.take(primes[left] % q)]] = q
    return found


def _powers(bases: Integers, exponents: Integers, primes: Integers) -> Integers:
    """In floats, which divide sooner. A residue may be negative meanwhile; all are below 2^25."""
    if len(primes) > _CACHED:
        parts = (slice(i, i + _CACHED) for i in range(0, len(primes), _CACHED))
        return np.concatenate([_powers(bases[at], exponents[at], primes[at]) for at in parts])
    moduli, base = primes.astype(np.float64), bases.astype(np.float64)
    inverses, powers = 1 / moduli, np.ones(len(primes))
    bits = int(exponents.max(initial=0)).bit_length()
    for bit in reversed(range(bits)):
        for factor in (powers, np.where(exponents >> bit & 1, base, 1.0)):
            powers *= factor
            powers -= np.rint(powers * inverses) * moduli
    return powers.astype(np.int64) % primes
