"""The kernel of a filter that asks for polynomials to be prime."""

from collections.abc import Callable
from dataclasses import replace
from math import isqrt

import numpy as np
from flint import fmpz_poly

from oeisgen._formulas.tree import Expression, N, conjuncts_of, joined, name_of, operands_of
from oeisgen._formulas.values.number_theory import is_prime
from oeisgen._numbers.columns import LARGEST, Column
from oeisgen._numbers.packed import Words
from oeisgen._numbers.primes import Integers
from oeisgen._rules.blocks.compiler import BlockCompiler
from oeisgen._rules.blocks.kernels import on_blocks
from oeisgen._rules.kinds import Condition, Term
from oeisgen._rules.polynomials import ratio
from oeisgen._rules.primes.arrays import each_prime
from oeisgen._rules.primes.presieve import MOST_SIEVED, Presieve
from oeisgen._rules.shortcuts import Kernel, Part
from oeisgen._rules.tight.functions import quick_function
from oeisgen._sequence.method import Order

_HIGHEST_DEGREE = 16
_LEAST_BOUND = 16
_MOST_PARTLY_SIEVED = 2**16  # prime
_WORTH = 16  # a prime up to so many times the candidates costs less than the tests that it spares
_LONGEST = 2**25  # candidates at a time


def prime_kernel(rule: Term | Condition) -> Kernel | None:
    if not isinstance(rule, Condition):
        return None
    forms = {test: _prime_form(test) for test in conjuncts_of(rule.body)}
    polynomials = [each for each in forms.values() if each is not None]
    if not polynomials:
        return None
    others = [test for test, form in forms.items() if form is None]
    compiler = BlockCompiler()
    passing = _test_of(replace(rule, body=joined("and", others)), compiler) if others else None
    if others and passing is None:
        return None
    presieve, degree = Presieve(polynomials), max(each.degree() for each in polynomials)
    # Otherwise the roots would cost more than testing the few candidates that are left.
    sieves_fully = degree == 1 or (degree == 2 and len(polynomials) == 1)

    def compute(order: Order) -> Part | None:
        start, stop = order.start, min(order.stop, order.start + _LONGEST)
        shifted = [each(fmpz_poly([start, 1])) for each in polynomials]
        is_rising = all(c >= 0 for each in shifted for c in each.coeffs())
        if order.candidates is not None or not is_rising or max(stop, -start) > LARGEST // 2:
            return None
        roots = [isqrt(int(each(stop - 1))) + 1 for each in polynomials]
        # A value below the bound might be the very prime that strikes it out.
        bound = min(max(roots), _WORTH * (stop - start), *(int(each[0]) for each in shifted))
        bound = min(bound, MOST_SIEVED if sieves_fully else _MOST_PARTLY_SIEVED)
        if bound < _LEAST_BOUND:
            return None
        hits = presieve.survivors(start, stop, bound)
        try:
            for polynomial, root in zip(polynomials, roots, strict=True):
                hits = _where_prime(polynomial, hits) if root > bound else hits
            return Part(Words(passing(hits) if passing and len(hits) else hits), stop)
        except ArithmeticError:
            return None

    methods = "".join(f", and {each}" for each in compiler.methods)
    return Kernel(f"by sieving the candidates for values with a prime factor{methods}", compute)


def _prime_form(test: Expression) -> fmpz_poly | None:
    parts = ratio(operands_of(test)[0], N) if name_of(test) == "is_prime" else None
    if parts is None or parts[1].degree() or (poly := parts[0] / parts[1][0]).denom() != 1:
        return None
    form = poly.numer()
    is_fit = 0 < form.degree() <= _HIGHEST_DEGREE and form.leading_coefficient() > 0
    return form if is_fit and form.content() == 1 else None


def _where_prime(polynomial: fmpz_poly, candidates: Integers) -> Integers:
    try:
        values, k = Column.of(0), Column.of(candidates)
        for coefficient in reversed(polynomial.coeffs()):
            values = values * k + int(coefficient)
        return candidates[each_prime(values.narrow().values)]
    except OverflowError:
        return np.array([k for k in candidates.tolist() if is_prime(int(polynomial(k)))], np.int64)


def _test_of(rule: Condition, compiler: BlockCompiler) -> Callable[[Integers], Integers] | None:
    """On blocks where it can, or else one candidate at a time."""
    of_block = None if rule.scope.helpers else on_blocks(rule.body, True, compiler)
    if (quick := quick_function(rule)) is None:
        return None

    def passing(candidates: Integers) -> Integers:
        parts = []
        for part in np.array_split(candidates, len(candidates) // 2**13 + 1):
            try:
                if of_block is None:
                    raise ArithmeticError
                parts.append(of_block(Column.of(part)))
            except ArithmeticError:
                parts.append(np.array(list(filter(quick.function, part.tolist())), np.int64))
        return np.concatenate(parts)

    return passing
