"""The terms of an exponential generating function, from its text, as `define` would read it."""

from collections.abc import Iterator
from math import factorial
from typing import cast

from flint import fmpq

from oeisgen._guessing.continuation import NAME, exact_quotient
from oeisgen._library.cache import Cache
from oeisgen._library.known_terms import Copies, Surroundings
from oeisgen._library.own_formula import formula_recipe
from oeisgen._library.shelf import Shelf
from oeisgen._library.wishes import Wishes
from oeisgen._rules.series.kinds import SeriesRule


def exponential_coefficients(function: str, powers: range) -> Iterator[int]:
    """Those before a fraction are given, whereas a defined sequence would refuse them all."""
    shelf = Shelf(Surroundings(Copies(Cache(None), None)))  # the formula names no entry
    recipe = formula_recipe(f"E.g.f.: {function}", Wishes(NAME, offset=0), shelf, None, None)
    series, weight = cast(SeriesRule, recipe.rule).expansion(powers.stop), factorial(powers.start)
    for n in powers:
        value = cast(int | fmpq, series.coefficient(n)) * fmpq(weight)
        yield exact_quotient(int(value.p), int(value.q))
        weight *= n + 1
