"""How far a search has come, as an entry says it."""

from oeisgen._errors import MismatchError, UsageError
from oeisgen._numbers.integers import brief, round_figure, to_decimal

_MOST_DIGITS = 60


def bound_in_words(n: int, bound: int) -> str:
    if bound > 10**_MOST_DIGITS:  # a lesser bound holds too
        return f"a({brief(n)}) > 10^{len(to_decimal(bound)) - 1}"
    return f"a({brief(n)}) > {round_figure(bound)}"


def note_bound(error: BaseException, bound: str | None) -> None:
    """On whatever breaks a search off, unless that casts doubt on the search itself."""
    is_new = bound not in getattr(error, "__notes__", ())
    if bound and is_new and not isinstance(error, MismatchError | UsageError | GeneratorExit):
        error.add_note(bound)
