"""Every fast method agrees with the plain evaluator on random formulas, or else it declines."""

from collections import Counter
from contextlib import suppress
from itertools import product

import pytest
from random_formulas import SCALE, Formulas

from oeisgen import DefinitionError, LimitError, define, verify
from oeisgen._formulas.values.work import impatiently, patiently
from oeisgen._numbers.reals import UndefinedError
from oeisgen._rules.blocks.kernels import block_kernel
from oeisgen._rules.faults import FAULTS
from oeisgen._rules.kinds import Condition
from oeisgen._rules.primes.kernels import prime_kernel
from oeisgen._rules.reference import History, PlainTerms, verdict_of
from oeisgen._rules.shortcuts import Kernel, Part
from oeisgen._rules.tight.extenders import extender
from oeisgen._rules.tight.functions import quick_function
from oeisgen._sequence.method import NO_LIMIT, Order
from ruling import computed, plainly, rule_of

# Starts and counts. Near 2^21, a power such as 5^n takes the plain evaluator longest.
PLACES = [(start, 12) for start in (1, 97, 46330, 2**31 - 9, 3037000490, 2**53 - 9, 2**63 - 9)]
PLACES += [(2**21 - 1, min(3 * SCALE, 12))]


def plain_values(rule, units):
    """None where there is no value. One that is out of the plain evaluator's reach is left out."""
    value_at = verdict_of(rule) if isinstance(rule, Condition) else PlainTerms(rule).term
    values = {}
    for n in units:
        with suppress(LimitError), impatiently():
            try:
                values[n] = value_at(n)
            except UndefinedError:
                values[n] = None
    return values


def compare(rule, start, count, kernels=(block_kernel,)):
    """Gives the methods that have not declined. None may answer where there is no value."""
    answered, expected = set(), plain_values(rule, range(start, start + count))
    quick = quick_function(rule)
    for n, value in expected.items() if quick else ():
        with suppress(ArithmeticError), impatiently():
            own = quick.function(n)
            assert (own, type(own)) == (value, type(value)), f"tight, at {n}"
            answered.add("tight")
    for kernel in filter(None, (each(rule) for each in kernels)):
        if part := kernel.compute(Order(start, start + count)):
            units = range(start, part.stop)
            own = [k in part.values for k in units] if isinstance(rule, Condition) else part.values
            found = {n: value for n, value in zip(units, own, strict=True) if n in expected}
            assert found == {n: expected[n] for n in found}
            answered.add("kernel")
    return answered


def tally(texts, places, **options):
    counts = Counter()
    for text in texts:
        rule = rule_of(text, offset=1)
        for start, count in places:
            try:
                counts.update(["all", *compare(rule, start, count, **options)])
            except Exception as error:
                error.add_note(f"{text}, from {start}")
                raise
    return {method: count / counts["all"] for method, count in counts.items()}


def test_closed_forms():
    texts = (f"a(n) = {Formulas(seed).expression()}" for seed in range(40 * SCALE))
    shares = tally(texts, PLACES)
    assert shares["tight"] > 0.8
    assert 0.3 < shares["kernel"] < shares["tight"]


def test_filters():
    texts = (f"Numbers k such that {Formulas(s).condition('k', 3)}" for s in range(25 * SCALE))
    shares = tally(texts, PLACES)
    assert (shares["tight"] > 0.8, shares["kernel"] > 0.3) == (True, True)


def test_sums_products_and_searches():
    texts = (f"a(n) = {Formulas(seed).loop()}" for seed in range(40 * SCALE))
    shares = tally(texts, [(1, 14), (300, 3)])
    assert (shares["tight"] > 0.8, shares["kernel"] > 0.4) == (True, True)


def test_sums_over_divisors_of_large_numbers():
    loops = (Formulas(seed).loop() for seed in range(20 * SCALE))
    texts = [f"a(n) = {each}" for each in loops if "|" in each.partition("}")[0][:14]]
    places = [(2**21 - 2, min(4 * SCALE, 30)), (10**8, min(3 * SCALE, 9))]
    assert tally(texts, places)["kernel"] > 0.3


def test_a_sum_that_is_longer_than_a_tile():
    rule = rule_of("a(n) = Sum_{k=floor(n/7)..n} (floor(n/k) - k)*(k mod 5)")
    terms = block_kernel(rule).compute(Order(80_000, 80_040)).values
    for n in (80_000, 80_039):
        assert terms[n - 80_000] == sum((n // k - k) * (k % 5) for k in range(n // 7, n + 1))


def test_hypergeometric_sums():
    texts = [f"a(n) = {Formulas(seed).hypergeometric_sum()}" for seed in range(40 * SCALE)]
    assert tally(texts, [(1, 7), (30, 1)], kernels=())["tight"] > 0.8
    assert sum("ratios" in quick_function(rule_of(each)).words for each in texts) > 0.8 * len(texts)


def test_presieved_values():
    texts = (f"Numbers k such that {Formulas(seed).prime_values()}" for seed in range(20 * SCALE))
    places = [(17, 300), (3000, 500), (3037000400, 200)]
    assert tally(texts, places, kernels=[prime_kernel])["kernel"] > 0.5


def test_a_presieve_with_a_wheel():
    rule = rule_of("Primes p such that p + 2 and 2*p + 1 are prime")
    hits = list(prime_kernel(rule).compute(Order(10**5, 10**7)).values)
    assert hits == list(block_kernel(rule).compute(Order(10**5, 10**7)).values)
    assert hits[-20:] == plainly(rule, range(hits[-20], 10**7))


def test_recurrences():
    extended = 0
    for seed in range(26 * SCALE):
        rule = rule_of(text := Formulas(seed).recurrence())
        history = History(rule.offset, list(rule.first))
        with patiently:
            extender(rule, history).extend(70, NO_LIMIT)
        assert history.terms == plainly(rule, range(1, history.stop)), text
        if history.stop == 70:
            assert computed(rule, 69) == history.terms, text
            extended += 1
    assert extended > 0.7 * 26 * SCALE


def test_tables():
    compared = 0
    for seed in range(30 * SCALE):
        rule = rule_of(text := Formulas(seed).cell())
        try:
            expected = plainly(rule, [(n, k) for n, k in product(range(8), repeat=2) if k <= n])
        except FAULTS:
            continue
        assert computed(rule, 36) == expected, text
        compared += 1
    assert compared > 18 * SCALE


def test_generating_functions():
    """`verify` puts the terms into the formula, and shares no solver and no shortcut."""
    for seed in range(17 * SCALE):
        terms = define(text := Formulas(seed).series()).first(45)
        report = verify(define(terms), formula=text)
        assert "holds for 4" in str(report), f"{text}: {report}"


@pytest.mark.parametrize("text", ["a(n) = sigma(n)", "Numbers k such that k is odd"])
def test_a_run_notices_a_faulty_kernel(monkeypatch, text):
    def faulty(rule):
        return Kernel("", lambda order: Part([k + 1 for k in order.units], order.stop))

    monkeypatch.setattr("oeisgen._rules.blocks.kernels.block_kernel", faulty)
    with pytest.raises(DefinitionError, match="fast method disagrees with its plain one"):
        define(text).first(10**6)


@pytest.mark.parametrize(
    ("text", "place", "faulty"),
    [
        ("a(n) = 2^n", "tight.runtime.power", lambda base, exponent: 0),
        ("a(1) = 1; a(n) = 2^n - a(n-1)", "tight.runtime.power", lambda base, exponent: 0),
        ("T(n,k) = 2^k", "tight.runtime.power", lambda base, exponent: 0),
        ("G.f.: Product_{k>0} (1+x^k)", "series.sparse.exponential", lambda sums: [1, *sums]),
    ],
)
def test_a_run_notices_other_faulty_methods(monkeypatch, text, place, faulty):
    monkeypatch.setattr(f"oeisgen._rules.{place}", faulty)
    with pytest.raises(DefinitionError, match="fast method disagrees with its plain one"):
        define(text).first(200)
