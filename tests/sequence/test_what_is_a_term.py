from fractions import Fraction
from itertools import count
from pathlib import Path

import flint
import gmpy2
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import oeisgen
from oeisgen import Array, DefinitionError, Sequence, Triangle, register, write_bfile
from oeisgen._sequence import plain_data
from oeisgen._sequence.layout import Layout

FRACTIONS = [Fraction, flint.fmpq, gmpy2.mpq, sympy.Rational]


def draft(base=Sequence, **members):
    return type("Draft", (base,), {"offset": 1, "__doc__": "A title.", **members})


@pytest.mark.parametrize("kind", FRACTIONS)
def test_a_whole_fraction_is_a_term_and_no_other(kind):
    halves = draft(term=lambda self, n: kind(n, 2))()
    assert (halves[8], type(halves[8])) == (4, int)
    assert draft(Triangle, row=lambda self, n: [kind(6, n)])().row(3) == [2]
    with pytest.raises(DefinitionError, match=r"a\(7\) must be an integer, not 7/2"):
        halves[7]


@pytest.mark.parametrize("unordered", [set, frozenset, lambda terms: iter(set(terms))])
def test_a_set_is_refused(unordered):
    for cls in (
        draft(Triangle, row=lambda self, n: unordered([8, 1])),
        draft(generate=lambda self: unordered([8, 1])),
    ):
        with pytest.raises(DefinitionError, match="gives a set, which has no order"):
            cls()[1]


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize(
    ("cls", "place"),
    [
        (draft(term=lambda self, n: np.prod(np.arange(1, n + 1))), "a(20) is a numpy int64"),
        (draft(term=lambda self, n: np.int64(256) ** n), "a(7) is a numpy int64"),
        (
            draft(generate=lambda s: (-(np.int32(3) ** n) for n in count(1))),
            "a(18) is a numpy int32",
        ),
        (draft(Triangle, row=lambda s, n: np.full(1, 10, np.uint64) ** n), "T(19, 1) is a numpy"),
        (draft(Array, cell=lambda s, n, k: np.int16(9) ** n), "T(4, 1) is a numpy int16"),
    ],
)
def test_a_fixed_width_term_near_its_limit_is_named_before_it_wraps(cli, cls, place):
    register(cls)
    for command in ("terms", "entry", "b-file"):
        assert f"Warning: Draft: {place}" in cli(f"{command} Draft --count 25").err
    assert place in cli("check b_Draft.txt").out
    with pytest.warns(UserWarning, match="may have wrapped around"):
        cls().first(25)


def test_small_numpy_terms_draw_no_warning():
    assert write_bfile(draft(term=lambda self, n: np.int64(n) ** 3), n=1000).notes == ()


@pytest.mark.parametrize("name", oeisgen.names())
def test_the_hooks_of_a_built_in_check_their_arguments(name):
    sequence = oeisgen.get(name)
    below = sequence.offset - 1
    hooks = {"term": (), "row": (), "cell": (sequence.offset,)}
    for hook, others in hooks.items():
        if hasattr(sequence, hook):
            with pytest.raises(IndexError):
                getattr(sequence, hook)(below, *others)
            with pytest.raises((TypeError, oeisgen.UsageError), match="must be an integer"):
                getattr(sequence, hook)(below + 1.5, *others)
    if hasattr(sequence, "accepts"):
        assert not sequence.accepts(0)


@pytest.mark.parametrize("argument", ["comment", "author", "credit"])
def test_a_text_must_be_a_string(argument):
    with pytest.raises(TypeError, match=f"{argument} must be a string"):
        write_bfile("A45", n=5, **{argument: 5})


def test_a_lagging_state_gets_one_verdict(cli):
    cls = register(draft(generate_from=lambda self, n: ((k, k) for k in count(n or 1))))
    Path("b_Draft.txt").write_text("1 1\n2 2\n3 3\n")
    for command in ("terms Draft", "b-file Draft", "entry Draft", "verify Draft", "check ."):
        status, out, err = cli(command)
        assert (status, "does not lead to a(2)" in out + err) == (1, True)
    with pytest.raises(DefinitionError, match=r"does not lead to a\(2\)"):
        cls()[5]


def test_a_state_may_be_deep_and_may_hold_a_thing_twice():
    chain = twins = None
    depth = 3000  # three times the usual limit of recursion
    for n in range(depth):
        chain, twins = (n, chain), [twins, twins]
    chain, twins = plain_data.loads(plain_data.dumps([chain, twins]))
    for n in reversed(range(depth)):
        assert (chain[0], twins[0] is twins[1]) == (n, True)
        chain, twins = chain[1], twins[0]


def test_a_state_may_not_hold_itself():
    state = []
    state.append({"loop": state})
    with pytest.raises(TypeError, match="holds itself"):
        plain_data.dumps(state)


@given(st.integers(-3, 3), st.integers(1, 3), st.sampled_from(["rows", "falling", "rising"]))
def test_a_layout_against_counting(offset, growth, order):
    layout, index = Layout(offset, order, growth if order == "rows" else 1), offset
    for earlier in range(12):
        row, size = offset + earlier, 1 + layout.growth * earlier
        assert layout.indices(row) == range(index, index + size)
        for place in range(size):
            falling = offset + place, row - place
            cell = {"rows": (row, offset + place), "falling": falling, "rising": falling[::-1]}
            assert (layout.row_of(index), layout.cell_at(index)) == (row, cell[order])
            assert order == "rows" or layout.index_of(*cell[order]) == index
            index += 1
    far = layout.indices(10**40)
    assert [layout.row_of(n) - 10**40 for n in (far[0] - 1, far[0], far[-1], far.stop)] == [
        -1,
        0,
        0,
        1,
    ]
