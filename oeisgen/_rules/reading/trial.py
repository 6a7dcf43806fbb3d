"""A rule's first terms, to see whether it gives any, and which."""

from collections.abc import Generator
from itertools import chain, islice

from oeisgen._errors import DefinitionError, LimitError
from oeisgen._formulas.errors import UnreadError
from oeisgen._rules.recipe import RuleRecipe
from oeisgen._rules.rule import Rule
from oeisgen._sequence.loop import blocks_on_demand
from oeisgen._sequence.span import Demand, Span

TRIAL = "the line"  # the name of a rule that is only tried


def terms_of(
    rule: Rule, count: int, max_digits: int = 0, search_to: int | None = None
) -> Generator[int, None, None]:
    """At most so many. They end with the first that has more digits, and with a search."""
    definition = RuleRecipe(TRIAL, rule).definition()._replace(search_to=search_to)
    demand = Demand(Span(rule.offset, rule.offset + count - 1), max_digits)
    blocks = blocks_on_demand(definition, demand)
    try:
        for term in islice(chain.from_iterable(block.terms for block in blocks), count):
            yield term
            if term.bit_length() > demand.max_bits:
                return
    except (DefinitionError, LimitError) as error:
        raise UnreadError(as_reason(error)) from None
    finally:
        blocks.close()


def first_terms(rule: Rule, count: int) -> list[int]:
    return list(terms_of(rule, count))


def as_reason(error: Exception) -> str:
    return str(error).removeprefix(f"{TRIAL}: ").replace("the formula ", "it ", 1)
