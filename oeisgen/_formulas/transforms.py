"""The named transforms on the terms at hand, within a formula's limits on size and work."""

from itertools import islice

from oeisgen._errors import DefinitionError
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.values.work import check_size
from oeisgen._transforms.table import TRANSFORMS

_MOST_TERMS = 10**4  # a complement may have far more than its source
_ROOM = 10  # times the limit on one number, for all the terms together


def transformed(name: str, sources: list[list[int]]) -> list[int]:
    """All the terms that these first ones determine."""
    transform, size = TRANSFORMS[name], len(sources[0])
    lengths = [(term.bit_length(), n) for terms in sources for n, term in enumerate(terms, 1)]
    if transform.may_swell:
        longest = size * (1 + max(bits // n for bits, n in lengths))
    elif name == "partial_products":
        longest = sum(bits for bits, _ in lengths)
    else:
        longest = max(bits for bits, _ in lengths)
    check_size(size * longest // _ROOM)
    arguments = sources if transform.kind == "whole" else [sources[0], 0]
    try:
        return list(islice(transform.function(*arguments), _MOST_TERMS))
    except DefinitionError as error:
        raise UnreadError(str(error)) from None
