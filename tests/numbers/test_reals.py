import threading

import pytest
from flint import ctx

from oeisgen import A000796
from oeisgen._numbers import reals
from oeisgen.models._dice_bounds import duel_bounds, hit_bounds


@pytest.mark.parametrize(
    "computation",
    [
        lambda: A000796()[100],
        lambda: reals.floor(reals.Real(reals.arb.pi)),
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
        other.join(0.1)  # a slow machine can only hide a fault, and never fail the test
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
