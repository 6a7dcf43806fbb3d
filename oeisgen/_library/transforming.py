"""A transform by its name, as `--then` and `oeisgen.transforms` take it."""

import re
from collections.abc import Callable
from itertools import islice

from oeisgen._errors import UsageError
from oeisgen._formats.text import quoted
from oeisgen._library.given import DRAFT, of_recipe
from oeisgen._numbers.integers import from_decimal
from oeisgen._sequence.base import Sequence
from oeisgen._transforms.recipe import TransformRecipe
from oeisgen._transforms.table import TRANSFORMS

_STEP = re.compile(r" *([A-Za-z_ -]+?) *(?:\((.*)\))? *", re.DOTALL)
_LOOKED_AT = 20  # terms, for a 0


def transformed(name: str, source: Sequence, argument: Sequence | int | None = None) -> Sequence:
    notices = []
    if name == "first_occurrence" and argument is None:
        argument = int(all(term > 0 for term in islice(source, _LOOKED_AT)))
        notices.append(
            f"The first value that is sought is {argument}; first-occurrence(v) changes that."
        )
    if isinstance(argument, Sequence):
        return of_recipe(TransformRecipe(DRAFT, name, (source, argument)))
    return of_recipe(TransformRecipe(DRAFT, name, (source,), argument), notices=tuple(notices))


def then(source: Sequence, step: str, open_other: Callable[[str], Sequence]) -> Sequence:
    words = _STEP.fullmatch(step)
    name = re.sub("[ -]", "_", words[1].lower()).replace("mobius", "moebius") if words else ""
    if not words or name not in TRANSFORMS or not TRANSFORMS[name].is_offered:
        offered = ", ".join(each.usage for each in TRANSFORMS.values() if each.is_offered)
        raise UsageError(f"unknown transform {quoted(step)}; there are {offered}")
    transform, argument = TRANSFORMS[name], (words[2] or "").strip()
    if not argument and "(" not in transform.usage:
        return transformed(name, source)
    if argument and transform.parameter == "SEQ":
        return transformed(name, source, open_other(argument))
    if not (transform.parameter and re.fullmatch(r"-?[0-9]+", argument)):
        kind = "; its argument is an integer" * (transform.parameter in ("v", "r", "k"))
        raise UsageError(f'write --then "{transform.usage}", not {quoted(step)}{kind}')
    return transformed(name, source, from_decimal(argument))
