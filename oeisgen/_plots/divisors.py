"""What `per` divides the terms by: a formula or a function of n, or another sequence."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from flint import arb

from oeisgen._checks.verify_formula import names_in_formulas
from oeisgen._errors import LimitError, NoSuchTermError, OeisgenError, UsageError
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import PastEndError, UnreadError
from oeisgen._formulas.evaluation import Evaluator
from oeisgen._formulas.formula import Claim, Formula, Topic
from oeisgen._formulas.prose.reading import read_formula
from oeisgen._formulas.resolution import resolved
from oeisgen._formulas.syntax.printing import text_of
from oeisgen._formulas.terms import Resolver, Terms
from oeisgen._formulas.tree import Expression, N, is_a_number, name_of, node, operands_of
from oeisgen._formulas.values.operations import real
from oeisgen._library.known_terms import Copies
from oeisgen._library.registry import canonical_name
from oeisgen._numbers.integers import as_integer, brief
from oeisgen._numbers.reals import (
    Enclosed,
    UndefinedError,
    ball,
    giving_up_at,
    settle,
    working_precision,
)
from oeisgen._plots.quick_balls import QuickFormula
from oeisgen._sequence.definition import Definition

_ACCURACY = 56  # bits, a few more than a float has
_MOST_PRECISION = 2**16
_LONGEST_EXPONENT = 48  # bits; a float must hold the logarithm with digits to spare
_OTHER = "A000000"  # stands for a sequence that is given as such
_TERM = node("a", N)


class Scaled(NamedTuple):
    """mantissa * 2^exponent, which no size overflows."""

    mantissa: float
    exponent: int


ValueAt = Callable[[int], Scaled]  # it raises UndefinedError, UndecidedError or OverflowError


class Divisor(NamedTuple):
    """`text` is the formula as it was understood. `applied_to` is given what a(...) means in it."""

    text: str
    applied_to: Callable[[Terms], ValueAt]
    needs_brackets: bool = False

    @classmethod
    def of_formula(cls, text: str, copies: Copies) -> "Divisor":
        drafts, resolve = names_in_formulas(Terms("a", 0, []), copies)
        topic, choices = Topic(names=drafts - {"a"}), Choices(is_strict=True)
        if is_a_number(name := text.strip()) or name in drafts:
            text = f"{name if name in drafts else canonical_name(name)}(n)"
        try:
            formula = read_formula(text, topic, choices)
            written = _expression_in(formula)
            formula = resolved(formula, [], topic, resolve, choices)
            _values_of(formula, resolve, Terms("a", 0, []))  # to be refused before any work
        except UnreadError as error:
            raise _refusal(error) from None
        needs_brackets = name_of(_expression_in(formula)) in ("+", "-", "*", "mod")
        return cls(text_of(written), partial(_values_of, formula, resolve), needs_brackets)

    @classmethod
    def of_sequence(cls, definition: Definition, label: str) -> "Divisor":
        """It goes by the name that its `label` begins with, or else by b."""
        word = re.match(r"(\w{2,})(?:$|[:.])", label)
        name = word[1] if word else "b"
        terms = replace(Terms.computed(definition), name=name)
        formula = Formula([Claim(node("=", _TERM, node(_OTHER, N)))])
        return cls(f"{name}(n)", partial(_values_of, formula, lambda _: terms))

    @classmethod
    def of_function(cls, function: Callable[[int], object]) -> "Divisor":
        """It goes by its own name, or else by f."""
        name = str(getattr(function, "__name__", ""))
        text = f"{name if name.isidentifier() else 'f'}(n)"
        return cls(text, lambda subject: partial(_value_of_function, function))

    @property
    def ratio(self) -> str:
        return f"a(n) / ({self.text})" if self.needs_brackets else f"a(n) / {self.text}"


def _value_of_function(function: Callable[[int], object], n: int) -> Scaled:
    """Python says that there is no value as log(0) and 1/0 do, and numpy by an infinity or NaN."""
    try:
        value = function(n)
    except NoSuchTermError as error:
        raise PastEndError(str(error)) from None
    except OeisgenError:
        raise
    except (ValueError, ZeroDivisionError) as error:
        raise UndefinedError(str(error)) from None
    try:
        above, below = map(scaled, _as_fraction(value))
    except (ValueError, OverflowError) as error:
        raise UndefinedError(str(error)) from None
    except TypeError:
        raise UsageError(
            f"per: at n = {brief(n)}, the function must give a real number, not {value!r}"
        ) from None
    return Scaled(above.mantissa / below.mantissa, above.exponent - below.exponent)


def _as_fraction(value: Any) -> tuple[int, int]:
    """Without going through a float, wherever its type allows."""
    if (whole := as_integer(value)) is not None:
        return whole, 1
    if hasattr(value, "numerator") and hasattr(value, "denominator"):
        return int(value.numerator), int(value.denominator)
    if isinstance(value, str | bytes | complex):
        raise TypeError
    exact = value if hasattr(value, "as_integer_ratio") else float(value)
    above, below = exact.as_integer_ratio()
    return int(above), int(below)


def _values_of(formula: Formula, resolve: Resolver, subject: Terms) -> ValueAt:
    context = Evaluator(formula, [], subject, resolve, Choices(is_strict=True))
    tree = _expression_in(formula)
    exact, quick = context.compile(tree), QuickFormula(tree, context)

    def exactly(n: int) -> arb:
        value = real(exact({"n": n}))
        if isinstance(value, Enclosed):
            return settle(value, _if_accurate, "whether it is 0")
        with working_precision(2 * _ACCURACY):
            return ball(value)

    def value_at(n: int) -> Scaled:
        context.steps = 0
        try:
            with giving_up_at(_MOST_PRECISION):
                estimate = _if_accurate(quick.at(n))
                return _scaled(exactly(n) if estimate is None else estimate)
        except UnreadError as error:
            raise _refusal(error) from None
        except LimitError as error:
            raise LimitError(f"per: at n = {brief(n)}, {error}") from None
        except RecursionError:
            raise LimitError(f"per: at n = {brief(n)}, it recurses too deeply") from None

    return value_at


def _expression_in(formula: Formula) -> Expression:
    if formula.unread:
        raise formula.unread
    match formula.claims:
        case [Claim(statement, None)] if name_of(statement) == "=":
            left, *right = operands_of(statement)
            if left == _TERM and len(right) == 1:
                return right[0]
    raise UnreadError("it must be one expression in n, such as n*log(n)")


def _refusal(error: UnreadError) -> UsageError:
    return UsageError(f"per: {error}")


def _if_accurate(enclosure: arb) -> arb | None:
    return (
        enclosure if enclosure.is_finite() and enclosure.rel_accuracy_bits() > _ACCURACY else None
    )


def _scaled(enclosure: arb) -> Scaled:
    if 1e-200 < abs(plain := float(enclosure)) < 1e200:
        return Scaled(plain, 0)
    mantissa, exponent = map(int, enclosure.mid().man_exp())
    if exponent.bit_length() > _LONGEST_EXPONENT:
        raise LimitError(f"a value is out of reach: the limit is 2^{_LONGEST_EXPONENT} bits")
    leading, shift = scaled(mantissa)
    return Scaled(leading, exponent + shift)


def scaled(number: int) -> Scaled:
    shift = max(0, number.bit_length() - 64)
    return Scaled(float(number >> shift), shift)
