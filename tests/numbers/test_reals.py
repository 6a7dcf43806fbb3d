import threading

import pytest
import sympy
from flint import ctx

from oeisgen import A000796, DecimalExpansion, DefinitionError
from oeisgen._numbers import reals
from oeisgen.models._dice_bounds import duel_bounds, hit_bounds


@pytest.mark.parametrize(
    "computation",
    [
        lambda: A000796()[100],
        lambda: reals.floor(reals.through("Pi")),
        lambda: duel_bounds(99, 99, 6, 20),
        lambda: hit_bounds(6, 11, 20),
    ],
    ids=["expansion", "formula", "duel", "hit"],
)
def test_a_thread_waits_until_another_is_done_with_the_precision(computation):
    before, expected, results = ctx.prec, computation(), []
    other = threading.Thread(target=lambda: results.append(computation()))
    with reals.working_precision(1000):
        other.start()
        other.join(0.03)  # a slow machine can only hide a fault, and never fail the test
        assert (results, ctx.prec) == ([], 1000)
    other.join()
    assert (results, ctx.prec) == ([expected], before)


def test_precisions_nest_and_are_restored_after_an_error():
    before = ctx.prec
    with reals.working_precision(100):
        with pytest.raises(KeyboardInterrupt), reals.working_precision(200):
            raise KeyboardInterrupt
        assert ctx.prec == 100
    assert ctx.prec == before


def digits_of(constant, count):
    class Constant(DecimalExpansion):
        offset = 2

        def value(self):
            return 50 + constant

    return "".join(map(str, Constant().first(count)))


@pytest.mark.parametrize("name", sorted(reals.FUNCTIONS.keys() - {"Div"}))
def test_each_function_is_the_one_that_sympy_means(name):
    x = sympy.Rational(10 if name == "acosh" else 3, 7)
    if name in ("Add", "Mul", "Pow"):
        constant = getattr(sympy, name)(sympy.pi, x)
    elif hasattr(sympy.S, name):
        constant = getattr(sympy.S, name)
    else:
        constant = getattr(sympy, name)(-x if name == "Abs" else x, evaluate=False)
    assert type(constant).__name__ == name
    assert digits_of(constant, 60) == str((50 + constant).evalf(80)).replace(".", "")[:60]


@pytest.mark.parametrize(
    "constant",
    [sympy.Function("Pi")(1), sympy.Function("sin")(1), sympy.zeta(3, sympy.Rational(1, 3))],
    ids=str,
)
def test_a_namesake_of_a_known_function_is_refused(constant):
    with pytest.raises(DefinitionError, match="cannot be certified"):
        digits_of(constant, 5)
