"""The method of a rule whose terms are computed together, from the first one on."""

from collections.abc import Callable

from oeisgen._formulas.values.work import patiently
from oeisgen._numbers.integers import brief
from oeisgen._rules.faults import FAULTS, SpotCheck, at_term, explained
from oeisgen._sequence.derived import Prefixes

First = Callable[[int], list[int]]

_CHECKED = 24  # terms
_WORTH_A_CHECK = 100  # terms


def prefix_method(name: str, offset: int, quick: First, plain: First | None = None) -> Prefixes:
    """A long run compares its first terms with those of the `plain` way."""
    unchecked = [plain] if plain else []

    def first(count: int) -> list[int]:
        place = f"or before n = {brief(offset + count - 1)}"
        try:
            terms = quick(count)
        except FAULTS as error:
            raise explained(error, name, place) from None
        if unchecked and count >= _WORTH_A_CHECK:
            again = unchecked.pop()
            SpotCheck(name).compare(place, terms[:_CHECKED], lambda: again(_CHECKED)[:_CHECKED])
        return terms

    method = Prefixes(name, at_term, None, first, offset)
    method.settings = patiently
    return method
