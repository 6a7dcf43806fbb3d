"""The verdict on a line as an editor would write it, and on the same line with one fault."""

from dataclasses import replace
from math import comb, factorial, isqrt

import pytest
import sympy

from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import Topic
from oeisgen._formulas.terms import Terms
from oeisgen._formulas.verdicts import Line


def terms(values, offset=0, keyword=None, title="", name="A999000"):
    keywords = frozenset([keyword] if keyword else [])
    return Terms(name, offset, [int(each) for each in values], None, keywords, title)


SQUARES = terms(n * n for n in range(30))
FIBONACCI = terms(map(sympy.fibonacci, range(30)))
POWERS = terms((2**n for n in range(1, 30)), 1)
SIGMA = terms(map(sympy.divisor_sigma, range(1, 70)), 1)
PARTITIONS = terms(map(sympy.partition, range(30)))
ROOT_2 = terms(str(isqrt(2 * 10**118)), 1, "cons")
PASCAL = terms((comb(n, k) for n in range(11) for k in range(n + 1)), 0, "tabl", "Triangle")
ARRAY = terms(
    (comb(d, n) * 2 ** (d - n) for d in range(10) for n in range(d + 1)), 0, "tabl", "Square array"
)
TRIANGULAR = terms((comb(n, 2) for n in range(2, 11)), 2)
OTHERS = {
    "A999001": terms((2 * n + 1 for n in range(40)), name="A999001"),
    "A999002": terms(range(1, 80), 1, name="A999002"),
    "A999003": terms((2**n for n in range(20)), name="A999003"),
    "A999004": replace(PASCAL, name="A999004"),
    "A999005": replace(TRIANGULAR, name="A999005"),
}


def resolve(name):
    if name not in OTHERS:
        raise UnreadError(f"no terms of {name} are at hand")
    return OTHERS[name]


def line_about(subject, text):
    letters = ["a", "T"] if subject.is_table else ["a"]
    return Line(text, Topic(letters, subject.is_table, "cons" in subject.keywords), resolve)


def verdict(subject, text):
    return line_about(subject, text).verdict(subject, 20, {})


def spoilt(subject, place):
    values = list(subject.values)
    values[place] += -1 if values[place] == 9 else 1
    return replace(subject, values=values)


def text_of(each):
    return each[:60] if isinstance(each, str) else ""


TRUE = [
    (SQUARES, "a(n) = n^2. - _Your Name_, Jan 01 2020 [Corrected by _Your Name_, Feb 02 2021]"),
    (SQUARES, "I conjecture that a(n) = n^2 (see the link)."),
    (SQUARES, "a(n) = 3a(n-1) - 3a(n-2) + a(n-3) for n > 2; a(0)=0, a(1)=1, a(2)=4."),
    (SQUARES, "a(n) = n^2 if n is even, otherwise a(n-1) + 2n - 1."),
    (SQUARES, "a(2n) = 4n^2, a(2n+1) = 4n(n+1) + 1."),
    (SQUARES, "a(n>0) = n^3/n."),
    (SQUARES, "a(n) = Sum_{k=1..n} (2k-1) = least k such that k >= n^2."),
    (SQUARES, "n^2 <= a(n) < n^2 + 1."),
    (SQUARES, "a(n) == n (mod 2)."),
    (SQUARES, "For all m, n: a(n+m) = a(n) + a(m) + 2*m*n."),
    (SQUARES, "G.f.: x*(1+x)/(1-x)^3. E.g.f.: x*(1+x)*exp(x)."),
    (SQUARES, "a(n) = n! * [x^n] x*(1+x)*exp(x)."),
    (SQUARES, "Dirichlet g.f.: zeta(s-2)."),
    (SQUARES, "Partial sums of A999001."),
    (FIBONACCI, "a(n) = a(n-1) + a(n-2) with initial values 0, 1."),
    (FIBONACCI, "a(n) = round(phi^n/sqrt(5)), where phi is the golden ratio."),
    (FIBONACCI, "a(n) = (r^n - s^n)/sqrt(5), where r = (1+sqrt(5))/2 and s = 1 - r."),
    (FIBONACCI, "G.f. A(x) satisfies A(x) = x + x*A(x) + x^2*A(x)."),
    (POWERS, "a(n) = 2*a(n-1), a(0) = 1."),
    (POWERS, "G.f.: 1/(1-2x)."),
    (SIGMA, "Multiplicative with a(p^e) = (p^(e+1)-1)/(p-1)."),
    (SIGMA, "a(n) = Sum_{d|n} d."),
    (SIGMA, "Inverse Moebius transform of A999002."),
    (PARTITIONS, "Euler transform of period 1 sequence [1, ...]."),
    (PARTITIONS, "G.f.: Product_{k>=1} 1/(1-x^k)."),
    (ROOT_2, "Equals 2*sin(Pi/4)."),
    (PASCAL, "T(n,k) = T(n-1,k-1) + T(n-1,k), T(n,0) = T(n,n) = 1."),
    (PASCAL, "G.f.: 1/(1-x-x*y)."),
    (PASCAL, "Column k has g.f. x^k/(1-x)^(k+1)."),
    (PASCAL, "Riordan array (1/(1-x), x/(1-x))."),
    (PASCAL, "Row sums give A999003."),
    (PASCAL, "Row sums are 2^n = A999003."),
    (PASCAL, "Column 2 is A999005."),
    (ARRAY, "T(n,k) = binomial(n+k,k)*2^k."),
    (ARRAY, "G.f.: 1/(1-x-2*y)."),
    (TRIANGULAR, "Third column of triangle A999004."),
]


@pytest.mark.parametrize(("subject", "text"), TRUE, ids=text_of)
def test_a_true_line_holds_until_a_term_is_spoilt(subject, text):
    outcome = verdict(subject, text)
    assert (outcome.verdict, outcome.reason) == ("holds", "")
    assert 4 <= outcome.tested <= len(subject.values)
    assert verdict(spoilt(subject, 8), text).verdict != "holds"


def test_the_last_term_is_tested_too():
    factorials = terms(map(factorial, range(20)))
    for text in ("a(n) = n*a(n-1).", "E.g.f.: 1/(1-x).", "a(n) = Product_{k=1..n} k."):
        assert verdict(spoilt(factorials, -1), text).reason.startswith("at n = 19, ")


FALSE = [
    (SQUARES, "a(n) = n^2 = n^3.", "at n = 2, a(2) = 4, but the formula gives 8"),
    (SQUARES, "a(n) = n^2 = n^2 + [n=3] for n < 10.", "at n = 3, a(3) = 9, but the formula"),
    (SQUARES, "a(n) = n^2 with a(0) = 1.", "a(0) = 0, but the formula gives 1"),
    (SQUARES, "a(n) = n^2, a(n+m) = a(n) + a(m).", "a(2) = 4, but the formula gives 2"),
    (SQUARES, "a(n) = n^2 for n even, a(n) = n^3 for n > 0.", "at n = 3, a(3) = 9"),
    (SQUARES, "a(n) = n^2 + [n<3].", "; it holds from n = 3 on"),
    (SQUARES, "a(n) = (n+1)^2.", "it holds with the index shifted, as a formula for a(n+1)"),
    (SQUARES, "G.f.: (1+x)/(1-x)^3.", "it holds with the index shifted, as a formula for a(n+1)"),
    (SQUARES, "E.g.f.: x*exp(x).", "at n = 2, a(2) = 4, but the formula gives 2"),
    (SQUARES, "a(n) <= n^2 <= 2*n.", "at n = 3, the left side is 9, and the right side is 6"),
    (SQUARES, "This is obvious. a(n) = n^3.", "at n = 2"),
    (FIBONACCI, "a(n) = a(n-1) + a(n-2), a(0) = a(1) = 1.", "a(0) = 0, but the formula gives 1"),
    (FIBONACCI, "a(n) = a(n-1) + a(n-2); initial terms are 0, 2.", "a(1) = 1, but the formula"),
    (SIGMA, "Multiplicative with a(p^e) = p^e + 1.", "a(4) = 7, but the formula gives 5"),
    (SIGMA, "Completely multiplicative with a(p) = p + 1.", "a(4) = 7, but the formula gives 9"),
    (ROOT_2, "Equals sqrt(2) + 10^(-50).", "at n = 51, a(51) = 4, but the formula gives 5"),
    (ROOT_2, "Equals 10*sqrt(2).", "with the decimal point shifted, as for the offset 2"),
    (PASCAL, "T(n,k) = binomial(n,k-1).", "so that the first cell is T(0, 1)"),
    (PASCAL, "T(n,k) = binomial(n-1,k-1).", "so that the first cell is T(1, 1)"),
    (PASCAL, "T(n,k) = T(n-1,k-1) + T(n-1,k), T(n,0) = T(n,n) = 2.", "T(0, 0) = 1, but"),
    (PASCAL, "G.f.: 1/(1-x-x*y) + 5*x^4*y^3.", "T(4, 3) = 4, but the formula gives 9"),
    (PASCAL, "E.g.f.: exp(x+x*y) + x^3*y.", "T(3, 1) = 3, but the formula gives 9"),
    (PASCAL, "G.f. of column k: x^k/(1-x)^(2*k+1).", "T(2, 1) = 2, but the formula gives 3"),
    (ARRAY, "G.f.: 1/(1-x-2*y) + x*y^3.", "T(1, 3) = 32, but the formula gives 33"),
]


@pytest.mark.parametrize(("subject", "text", "reason"), FALSE, ids=text_of)
def test_a_failure_tells_where_and_how(subject, text, reason):
    outcome = verdict(subject, text)
    assert outcome.verdict == "fails"
    assert reason in outcome.reason


UNTESTED = [
    (SQUARES, "a(n) = n^2 (which is always odd).", "in words"),
    (SQUARES, "a(n) = n^2 (starting with 2, 1).", "in words"),
    (SQUARES, "a(n) = n^2, where the terms are all odd.", "in words"),
    (SQUARES, "a(n) = n^2. By induction all terms are odd.", "in words"),
    (SQUARES, "a(n) = n^2. - _Your Name_, Jan 01 2020. a(n) < 5.", "in words"),
    (SQUARES, "a(n) = n^2 (plus one).", "in words"),
    (SQUARES, "a(n) = n^2 with alternating signs.", "in words"),
    (SQUARES, "G.f. of the first differences: x*(1+x)/(1-x)^3.", "in words"),
    (SQUARES, "Continued fraction: n^2.", "expected an operator or ="),
    (SQUARES, "a(n) = n^2 - Pi Squared", "Squared"),
    (SQUARES, "a(n) = n^2 for n <= 9; a(n) = n^2 + [n=9] for n >= 9.", "as an exception"),
    (PASCAL, "T(n,k) = binomial(n,k), T(30,1) = 4.", "only 0 terms"),
    (SQUARES, "a(n) = n^2. G.f.:", "expected a generating function"),
    (SQUARES, "a(n) = n^2. G(x) = 1/(1-x).", "what it says of G cannot be tested"),
    (SQUARES, "a(n) = f(n), where f(n) = n^2 = A987654(n).", "no terms of A987654"),
    (SQUARES, "a(n) = n^2; a(50) = 7.", "only 0 terms"),
    (SQUARES, "a(n) = n^2; a(-1) = 7.", "only 0 terms"),
    (SQUARES, "a(n) = n^2 for n < 200, otherwise 7.", "only 0 terms"),
    (SQUARES, "a(3) = 9.", "only 1 term"),
    (SQUARES, "a(n) = n^2 + 0*(8-n)!.", "no value for many terms: at n = 9"),
    (SQUARES, "a(2n) = 4n^2; a(n) = 2n^2 - n^2*(n mod 2).", "may be meant as an exception"),
    (SQUARES, "a(n) = a(n).", "says nothing about the terms"),
    (PASCAL, "Triangle where T(n,k) is the number of ways to tile a strip.", "in words"),
    (SQUARES, "a(n) ~ n^2.", "asymptotic"),
    (FIBONACCI, "a(n) = F(n+1).", "it disagrees, but F is taken for"),
    (PASCAL, "T(n,k) = binomial(n+k,k).", "only if the triangle is read as an array"),
    (PASCAL, "Column 3 is A999005.", "it disagrees, but"),
]


@pytest.mark.parametrize(("subject", "text", "reason"), UNTESTED, ids=text_of)
def test_what_is_not_all_tested_is_unread(subject, text, reason):
    outcome = verdict(subject, text)
    assert outcome.verdict == "unread"
    assert reason in outcome.reason


def test_a_helper_defined_twice_must_agree_with_itself():
    assert verdict(SQUARES, "a(n) = f(n), where f(n) = n^2, f(n) = n*n.").verdict == "holds"
    assert verdict(SQUARES, "a(n) = f(n), where f(n) = n^2, f(n) = n^3.").verdict == "fails"


def test_columns_start_where_the_name_says():
    text, unnamed = "T(n,k) = binomial(n-1,k).", replace(PASCAL, offset=1)
    assert verdict(unnamed, text).verdict == "holds"
    outcome = verdict(replace(unnamed, title="Triangle T(n,k), 1 <= k <= n."), text)
    assert outcome.verdict == "fails"
    assert outcome.reason.endswith("the first cell is T(1, 0)")


def test_further_terms_can_refute_a_line_or_decide_it():
    few = replace(SQUARES, values=SQUARES.values[:8])
    for text, before, after in [
        ("a(n) = n^2 + [n=20].", "holds", "fails"),
        ("a(n) = a(n-7) + 14n - 49.", "unread", "holds"),
    ]:
        line = line_about(SQUARES, text)
        outcome = line.verdict(few, 20, {})
        assert (outcome.verdict, line.further(outcome, SQUARES, 8, 20).verdict) == (before, after)
