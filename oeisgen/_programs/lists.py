"""Listed terms as a program, so that they get a name and an offset like any other."""

from collections.abc import Collection, Iterator
from functools import partial

from oeisgen._errors import DefinitionError
from oeisgen._programs.program import Program, Reading
from oeisgen._sequence.definition import Recipe
from oeisgen._sequence.exact import TermChecker
from oeisgen._sequence.listed import Listed


def listed_program(values: object, offset: int | None, file: str | None = None) -> Program:
    """`offset` is that of their own indices, if they have any."""
    if isinstance(values, Iterator):
        raise DefinitionError(
            "an iterator can be read only once; give the generator function itself, or a list"
        )
    if not isinstance(values, Collection) or isinstance(values, dict):
        raise DefinitionError(f"a function or a list of terms is needed, not {values!r}")
    checker = TermChecker("the list")
    numbered = enumerate(checker.in_order(values, "it"), offset or 0)
    terms = [each if type(each) is int else checker.term(each, n) for n, each in numbered]
    if not terms:
        raise DefinitionError("the list has no terms")
    return Program(
        partial(_recipe, terms),
        own_shapes=("term", "stream", "triangle", "array"),
        can_prove=False,
        is_list=True,
        listed_from=offset,
        file=file,
    )


def _recipe(terms: list[int], name: str, reading: Reading) -> Recipe:
    return Listed(name, reading.offset, terms, reading.layout)
