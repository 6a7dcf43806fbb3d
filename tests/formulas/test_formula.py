from fractions import Fraction
from math import comb, factorial, isqrt
from pathlib import Path

import flint
import pytest
import sympy
from evaluating import SCALE
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from oeisgen import (
    BFile,
    Filter,
    LimitError,
    Sequence,
    UnknownSequenceError,
    UsageError,
    _deadline,
    guess,
    register,
    verify,
)
from oeisgen._numbers import reals


def listing(term, size=30, offset=0):
    return BFile(offset, [int(term(n)) for n in range(offset, offset + size)], [])


FIBONACCI = listing(sympy.fibonacci, 200)
NATURALS = listing(int, offset=1)


def fault(formula, subject=NATURALS, **options):
    [finding] = verify(subject, formula=formula, **options).findings
    return finding.code, finding.message


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("2 + 3*4 - 6/2/3", 13),
        ("-2^2 + 2^3^2 + 4*2^-2", 509),
        ("2^3! + (3!)! + 0!", 785),
        ("0^0 + 0^5 + (-1)^(10^100 + 1) + 0^Pi", 0),
        ("100*1.72 + 30*0.1", 175),
        ("-7 mod 3", 2),
        ("(7 mod -3) + 2*(7/2 mod 1) + (2*5 mod 7)", 2),
        ("3^(10^50) mod 1000003", pow(3, 10**50, 1000003)),
        ("floor(-7/2) + 10*ceiling(-7/2)", -34),
        ("binomial(5, 2) + binomial(2, 5) + binomial(2, -1) + binomial(-3, 3)", 0),
        ("128*binomial(1/2, 4) + binomial(10^30, 10^30 - 1)", 10**30 - 5),
        ("gcd(-12, 18) + gcd(0, 0) + prime(1000)", 7925),
        ("floor(10^30*Pi)", 3141592653589793238462643383279),
        ("floor(exp(Pi*sqrt(163)))", 262537412640768743),
        ("ceiling(10^6*e) + floor(e^2) + exp(0) + 0*Pi", 2718290),
        ("floor(sqrt(10^200 - 1))", 10**100 - 1),
        ("sqrt(2)*sqrt(8) + sqrt(9/4)*2 + sqrt(12)/sqrt(3)", 9),
        ("(sqrt(2) + sqrt(3))^2 - sqrt(24) + 1/(sqrt(3) - sqrt(2)) - sqrt(2) - sqrt(3)", 5),
        ("8^(2/3) + 9*(8/27)^(2/3) + 4^1.5", 16),
        ("2*log(8)/log(4) + log(1/81)/log(3) + log(1) + log(2)/log(sqrt(2))", 1),
        ("exp(2*log(7)) + log(211^6)/log(211^2) + (log(4) - 2*log(2))", 52),
        ("floor(10*(Pi mod 1))", 1),
        ("1" + "0" * 5000 + " - 10^5000", 0),
        ("+".join(["1"] * 1200), 1200),
    ],
    ids=lambda each: str(each)[:40],
)
def test_values(expression, value):
    assert verify(BFile(0, [value], []), formula=expression).ok
    assert fault(expression, BFile(0, [value + 1], []))[0] == "formula-fails"


def combined(parts):
    return st.builds("({} {} {})".format, parts, st.sampled_from("+-*/"), parts) | st.builds(
        "({})^{}".format, parts, st.sampled_from([-2, -1, 2, 3])
    )


ATOMS = ["1", "2", "7/3", "sqrt(2)", "sqrt(3)", "sqrt(8/3)", "sqrt(12)", "Pi", "log(2)", "log(8)"]


@settings(max_examples=25 * SCALE)
@given(st.recursive(st.sampled_from(ATOMS), combined, max_leaves=6))
def test_floors_agree_with_sympy(expression):
    text = expression.replace("Pi", "pi")
    parts = sympy.preorder_traversal(sympy.sympify(text, evaluate=False))
    assume(all(abs(part.base.evalf(60)) > 1e-40 for part in parts if part.is_Pow))
    expected = int(sympy.floor(sympy.sympify(f"10^9*({text}) + 1/7").evalf(90)))
    assert verify(BFile(0, [expected], []), formula=f"floor(10^9*({expression}) + 1/7)").ok


@pytest.mark.parametrize(
    ("subject", "formula"),
    [
        (FIBONACCI, "(((1 + sqrt(5))/2)^n - ((1 - sqrt(5))/2)^n)/sqrt(5)"),
        (FIBONACCI, "floor(((1 + sqrt(5))/2)^n/sqrt(5) + 1/2)"),
        (FIBONACCI, "Conjecture: a(n+1)*a(n-1) - a(n)^2 = (-1)^n."),
        (NATURALS, "floor(sqrt(n^2)) = a(n) = ceiling(sqrt(n^2))"),
        (NATURALS, "a(n) = 2*a(floor(n/2)) + (n mod 2), n > 1"),
        (NATURALS, "1 for n < 2; a(n) = 2 for 1 < n <= 2; a(n) = n for 3 <= n"),
        (listing(lambda n: n.bit_length() - 1, 300, 1), "floor(log(n)/log(2))"),
        (listing(lambda n: isqrt(2 * n * n), 300), "floor(n*sqrt(2))"),
        (listing(lambda n: sympy.integer_nthroot(n, 3)[0], 300), "floor(n^(1/3))"),
        (listing(lambda n: comb(2 * n, n) // (n + 1)), "(2*n)!/(n!*(n+1)!)"),
        (
            listing(lambda n: sum(Fraction(factorial(n), factorial(k)) for k in range(n + 1)), 99),
            "floor(e*n!) for n >= 1",
        ),
        (NATURALS, "(2) for 1 < n <= 2"),
        (NATURALS, "n, n > 5; n, n < 3"),
        (NATURALS, "a(2n) = 2n for n odd"),
        (NATURALS, "n**2/n + (2*n) % 2"),
        (NATURALS, "a(n) = n!!/(n-2)!! for n > 1"),
        (NATURALS, "a(n) = a(n-1) + 1, a(1) = 1"),
        (listing(lambda n: n or 7), "n with a(0) = 7"),
        ("A357913", "10^(prime(n)-2) mod prime(n)"),
        ("A366451", "a(n) = floor((n+1)^(n+1)/n^n) - n = A060644(n) - n."),
        ("A060644", "a60644(n) = A366451(n) + n"),
        ("DicewarsWins", "DicewarsWins(n)"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_true_formulas(subject, formula):
    assert verify(subject, formula=formula).findings == []


def test_the_first_failure(cli):
    first = next(n for n in range(2, 99) if (n + 1) ** (n + 1) // n**n - n != 172 * n // 100 + 1)
    status, out, _ = cli("verify A366451 --formula 'floor(1.72*n) + 1' --n 1000")
    assert status == 1
    assert f"first fails at n = {first}: a({first}) = " in out
    assert f"held for n = 2..{first - 1} " in out


@pytest.mark.parametrize(
    ("formula", "code", "message"),
    [
        ("n + 1/10^30", "fails", "n = 1: a(1) = 1, but the formula gives 1" + "0" * 29 + "1/1"),
        ("n + exp(-1000)", "fails", "gives about 1.00000000000000"),
        ("Pi - Pi", "fails", "gives about 0"),
        ("log(1009^99991)", "fails", "gives about 691609"),
        ("2*a(n) = n*(n + 1)", "fails", "n = 2: the left side is 4, but the right side is 6"),
        ("a(n) = n = 1", "fails", "n = 2"),
        ("a(n+1) = n", "fails", "n = 1: the left side is 2, but the right side is 1"),
        ("Pi = a(n)", "fails", "n = 1: the left side is about 3.14159"),
        ("a(1) = 2 for n > 4", "fails", "n = 5: the left side is 1"),
        ("n + 0/(n - 3)", "undefined", "n = 3: it divides by 0"),
        ("n + 0*(1 mod 0)", "undefined", "divides by 0"),
        ("n + 0*0^-1", "undefined", "divides by 0"),
        ("n + 0*sqrt(2 - n)", "undefined", "n = 3: it takes a root"),
        ("n + 0*log(2 - n)", "undefined", "n = 2: it takes the log"),
        ("n + 0*(2 - n)!", "undefined", "factorial of -1"),
        ("2*a(n/2)", "undefined", "a needs an integer, not 1/2"),
        ("gcd(n, Pi)", "undefined", "not about 3.14159"),
        ("a(n-1) + 1 for n >= 1", "undefined", "n = 1: there is no a(0)"),
        ("n + 0*a(3 - n)", "undefined", "n = 3: there is no a(0)"),
        ("n + Pi - Pi", "undecided", "n = 1"),
        ("floor(log(exp(n)))", "undecided", "which side of an integer"),
        ("n + 0/(Pi - Pi)", "undecided", "whether a divisor is 0"),
        ("a(n-100)", "untested", "up to n = 30"),
        ("n for n > 30", "untested", "never applies"),
    ],
)
def test_what_was_not_proved_does_not_pass(formula, code, message, monkeypatch):
    monkeypatch.setattr(reals, "MAX_PRECISION", 4096)
    before = flint.ctx.prec
    found = fault(formula)
    assert found[0] == f"formula-{code}"
    assert message in found[1]
    assert flint.ctx.prec == before


def test_a_stated_range_is_followed_below_the_offset():
    wrong_at_1 = BFile(1, [9, 2, 3, 4, 5], [])
    assert "first fails at n = 0" in fault("a(2*n+1) = 2*n + 1 for n >= 0", wrong_at_1)[1]
    assert "n = 1..30 (30 terms); earlier n" in str(verify(NATURALS, formula="n for n > -99999999"))
    assert verify(NATURALS, formula="a(n+1) = n + 1 for n >= 0; 1/n = 1/a(n)").ok
    assert verify("A167179", formula="a(n) for n >= -5").compared["generator"] == 1000


def test_the_range_is_reported():
    def summary(formula, **options):
        return verify(NATURALS, formula=formula, **options).results[0].summary

    assert summary("n", n=7) == "ok: the formula holds for n = 1..7 (7 terms)"
    assert "n = 1..2, 9..30 (24 terms)" in summary("n for n < 3; n for n > 8")
    assert "n = 3..30 (28 terms); earlier n would need" in summary("a(n-2) + 2")
    assert summary("a(n+1) - 1").endswith("n = 1..29 (29 terms); there is no a(31)")
    assert summary("a(7) = 7") == "ok: the formula holds for n = 7..7 (1 term)"
    assert "n = 1..1, 4..30 (28 terms)" in summary("a(1) = 1; a(n) = a(n-3) + 3")
    assert summary("n; a(n-40); 0 for n > 99").endswith("not tested on any n: part 2, 3")
    assert fault("a(n+1) - 1", n=30)[0] == "ends-early"
    assert verify("A167179", formula="5*n - 15 for n >= 2000").compared["generator"] == 1000


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("", "column 1 .* not the end"),
        ("n + 1 mod 2", "brackets must show"),
        ("n mod 2*3", "brackets must show"),
        ("(n", r"expected \)"),
        ("gcd(n)", "gcd does not take 1 argument"),
        ("floor(n, 2)", "floor does not take 2 arguments"),
        ("frob(n)", "frob"),
        ("n, k > 1", "no claim"),
        ("n, where b(n) = 7", "what it says of b cannot be tested"),
        ("n (which is always odd)", "says something of the terms"),
        ("n = n", "says nothing about the sequence"),
        ("__import__('pathlib').Path('ran').touch()", "unknown name"),
        ("(" * 1000 + "n" + ")" * 1000, "50 levels"),
        ("-" * 1000 + "n", "50 levels"),
        (3, "must be a string"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_bad_formulas(formula, message):
    with pytest.raises(UsageError, match=message):
        verify(NATURALS, formula=formula)
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    "formula",
    [
        "9^9^9^9",
        "(10^9)!",
        "binomial(10^12, 10^11)",
        "binomial(1/2, 10^9)",
        "floor(exp(exp(exp(9))))",
        "Pi^Pi^Pi^Pi",
        "Pi^9^9",
        "sqrt(2)^9^9^2",
        "(1/2)^(10^30)",
        "prime(10^9)",
        "A390860(10^30)",
        "+".join(["Pi"] * 1200),
    ],
    ids=lambda each: each[:30],
)
def test_what_cannot_finish_is_refused(formula):
    with pytest.raises(LimitError, match="at n = 1"):
        verify(NATURALS, formula=formula)


def test_a_limit_is_named_with_the_way_around_it():
    with pytest.raises(LimitError) as refusal:
        verify(NATURALS, formula="n + digitsum(0, 20*n)")
    assert str(refusal.value) == (
        "at n = 2, 40 is out of reach for a base: the limit is 36; "
        "a lower --n tests the terms before that"
    )
    assert verify(NATURALS, formula="n + digitsum(0, 20*n)", n=1).ok


def test_an_unknown_sequence_is_refused_before_any_term():
    with pytest.raises(UnknownSequenceError):
        verify(NATURALS, formula="n for n < 9; A999999(n) for n > 99")


def test_slow_and_finite_sequences(monkeypatch):
    monkeypatch.setattr(_deadline, "PATIENCE", 0.5)

    @register
    class Short(Sequence):
        offset = 0

        def generate(self):
            return range(5)

    class Stuck(Filter):
        offset = start = 0

        def accepts(self, k):
            return k < 5

    assert "0..4 (5 terms); the default 0.5 seconds" in str(verify(Stuck, formula="Short(n)"))
    assert verify(Short, formula="n").ok
    assert fault("n", Short, n=9) == (
        "ends-early",
        "the formula cannot be tested at n = 5: there is no a(5)",
    )


def test_the_command_takes_a_file_and_several_formulas(cli):
    Path("terms.txt").write_text("1, 4, 9, 16")
    assert cli("verify terms.txt --offset 1 --formula n^2").status == 0
    status, out, _ = cli("verify terms.txt --offset 1 --formula 3*n-2 --formula n^2")
    assert (status, out.count("first fails at n = 3"), out.count("ok:")) == (1, 1, 1)


@pytest.mark.parametrize(
    "arguments",
    [
        "--formula n",
        "A390860 A366451 --formula n",
        "A390860 --n 5",
        "A390860 --formula n --n 0",
        "A390860 --formula n --n 10^9",
    ],
)
def test_bad_commands(cli, arguments):
    status, out, err = cli(f"verify {arguments}")
    assert (status, out, err.count("\n")) == (2, "", 1)


PASCAL = BFile(0, [comb(n, k) for n in range(12) for k in range(n + 1)], [])
SIGMA = listing(sympy.divisor_sigma, 80, 1)


@pytest.mark.parametrize(
    ("subject", "formula"),
    [
        (listing(sympy.fibonacci), "G.f.: x/(1-x-x^2). - _Your Name_, Jan 01 2020"),
        (listing(sympy.fibonacci), "a(n) = a(n-1) + a(n-2) with initial values 0, 1."),
        (SIGMA, "Sum_{d|n} d"),
        (SIGMA, "Multiplicative with a(p^e) = (p^(e+1)-1)/(p-1)."),
        (PASCAL, "T(n,k) = binomial(n,k)"),
        (PASCAL, "G.f.: 1/(1-x-x*y)"),
        (PASCAL, "G.f. of column k: x^k/(1-x)^(k+1)"),
        (PASCAL, "Sum_{k=0..n} T(n,k) = 2^n"),
        (BFile(1, list(map(int, "31415926535897932384")), []), "Equals 4*arctan(1)."),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_the_notation_of_entries(subject, formula):
    assert verify(subject, formula=formula).findings == []
    spoilt = BFile(subject.offset, [*subject.terms[:7], 0, *subject.terms[8:]], [])
    assert fault(formula, spoilt)[0] == "formula-fails"


@pytest.mark.parametrize(
    ("term", "offset"),
    [
        (sympy.fibonacci, 0),
        (sympy.catalan, 0),
        (factorial, 1),
        (lambda n: n**3 - 7, 3),
        (lambda n: 2 ** (n + 3) + n, -3),
        (lambda n: 5 if n < 3 else 3**n, 1),
        (lambda n: comb(3 * n, n) // (2 * n + 1), 1),
    ],
)
def test_what_guess_prints_can_be_verified(term, offset):
    subject = listing(term, 50, offset)
    guesses = guess(subject)
    assert guesses
    for each in guesses:
        assert verify(subject, formula=f"Conjecture: {each.formula}.").findings == []
        assert each.gf is None or verify(subject, formula=f"G.f.: {each.gf}.").findings == []


def test_several_formulas_in_python():
    report = verify("A000045", formula=["a(n) = a(n-1) + a(n-2)", "a(n) = n"], n=20)
    assert [each.given.verdict for each in report.results] == ["holds", "fails"]


@pytest.mark.parametrize("formula", ["a(n) = n", "G.f.: x/(1-x)^2"])
@pytest.mark.parametrize(("wanted", "status"), [("", 0), ("--n 100", 1)])
def test_a_time_limit_ends_the_test_of_a_formula(cli, formula, wanted, status):
    Path("slow.py").write_text(
        "import time\ndef agen():\n    yield from range(1, 71)\n    time.sleep(3600)\n"
    )
    outcome = cli(f"verify slow.py --offset 1 --time-limit 0.5s {wanted} --formula", formula)
    assert outcome.status == status
    assert ("did not finish" if wanted else "the formula holds for") in outcome.out
    assert "the time limit ran out" in outcome.out


def test_a_huge_fraction_is_no_index():
    with pytest.raises(UsageError, match="n must be an integer, not 1000"):
        verify("A000045", formula="a(n) = n", n=Fraction(10**5000, 7))
