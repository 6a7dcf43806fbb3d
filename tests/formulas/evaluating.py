"""An expression's tree and value, without any prose around it."""

import os
from fractions import Fraction

from flint import fmpq

from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.evaluation import Evaluator
from oeisgen._formulas.formula import Formula
from oeisgen._formulas.syntax.parser import Parser
from oeisgen._formulas.terms import Terms
from oeisgen._formulas.values import operations
from oeisgen._formulas.values.series import Series
from oeisgen._numbers.reals import ball, working_precision

SCALE = int(os.environ.get("OEISGEN_TEST_SCALE", "1"))  # for a longer search by hand


def tree_of(text, choices=None):
    parser = Parser(text, choices or Choices())
    tree = parser.logic()
    if parser.next:
        raise parser.unexpected("the end")
    return tree


def compiled(text, terms=(), choices=None):
    """`terms` are those of a(n), from n = 0 on."""
    choices = choices or Choices()
    context = Evaluator(Formula(), [], Terms("a", 0, list(terms)), no_sequence, choices)
    return context.compile(tree_of(text, choices))


def value_of(text, terms=(), choices=None, **variables):
    return compiled(text, terms, choices)(variables)


def no_sequence(name):
    raise UnreadError(f"there is no {name}")


def fraction(value):
    value = fmpq(value)
    return Fraction(int(value.p), int(value.q))


def decimal(value):
    with working_precision(200):
        return ball(operations.real(value)).mid().str(40, radius=False)


def series_of(text, size=12, **variables):
    return value_of(text, x=Series.variable(size), **variables)


def coefficients(series, count):
    assert series.known >= count
    return [fraction(series.coefficient(n)) for n in range(count)]
