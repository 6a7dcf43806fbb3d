"""The certificate, the page that cites it, and the closed form that it certifies."""

import re
import subprocess
import sys
from itertools import count, islice

import pytest
from flint import acb, arb, arb_poly
from hypothesis import given
from hypothesis import strategies as st

import certificate
import definitions
import proof_quantities
from certificate import BOUNDS, Stated
from oeisgen import A390860
from oeisgen._sequence.hooks import definition_of
from oeisgen.models import risk
from oeisgen.models._risk_closed_form import EVEN_ODDS


def failures(*steps):
    return [text for claims in steps for text, holds in claims if not holds]


@pytest.fixture(scope="module")
def claims():
    return list(certificate.claims())


@pytest.fixture(scope="module")
def page(root):
    return " ".join((root / "docs" / "proof.md").read_text("utf-8").replace("`", "").split())


@pytest.mark.slow
def test_the_certificate_holds(claims):
    assert failures(claims) == []


def test_the_page_cites_exactly_the_claims_of_the_certificate(page, claims):
    before_marks = page.partition("## 1.")[2].split(" [C]")[:-1]
    assert len(before_marks) == len(claims)
    for words, (text, _) in zip(before_marks, claims, strict=True):
        assert words.endswith(" " + text)


def test_the_page_states_what_oeisgen_runs(page):
    period, rise, odd, even, exceptions = EVEN_ODDS
    [(n, term)] = exceptions.items()
    b = BOUNDS
    for words in (
        f"Let m = {period} k - {rise} n,",
        f"m is odd and at least {odd}, or even and at least {even}.",
        f"except that a({n}) = {term}.",
        f"a(n + {period}) = a(n) + {rise} for n > {n}.",
        f"J = {b.first_j}.",
        f"Assume |x| <= {b.x}.",
        f"H = j eta = {b.eta_quartic} u^4 + {b.eta_square} u^2, W = {b.x} +",
        f"- y| <= {b.remainder}/j.",
        f"Let n >= {b.first_n},",
    ):
        assert words in page
    assert A390860.formulas[1:] == (
        f"a(n) = 1 + min{{k : {period}*k - {rise}*n is odd and >= {odd}, or even and >= {even}}} "
        f"for n != {n} (by a computer-assisted proof).",
        f"a(n+{period}) = a(n) + {rise} for n > {n}.",
    )


def test_the_page_has_no_number_of_its_own(page, claims):
    def numbers(text):
        return set(re.findall(r"\b\d[\d.]*\d\b", text))

    stated = f"{EVEN_ODDS} {BOUNDS.first_j}"
    assert numbers(page) <= numbers(" ".join([stated, *(text for text, _ in claims)]))


@pytest.mark.parametrize(
    "wrong",
    [
        {"period": 2799},
        {"rise": 2385},
        {"least_odd": 1933},
        {"least_odd": 1937},
        {"least_odd": 1934},  # the same terms, but not what the page says
        {"least_even": 2044},
        {"least_even": 2048},
    ],
    ids=str,
)
def test_a_wrong_constant_is_rejected_without_the_first_terms(wrong):
    assert failures(certificate.sign(EVEN_ODDS._replace(**wrong), BOUNDS))


@pytest.mark.parametrize(
    "exceptions",
    [{}, {196: 168}, {196: 169, 1000: 857}, {196: 169, 1000: 856}, {196: 169, 10**9: 7}],
    ids=["omitted", "wrong", "invented", "needless", "beyond the check"],
)
def test_wrong_exceptions_are_rejected(exceptions):
    assert failures(certificate.first_terms(EVEN_ODDS._replace(exceptions=exceptions), BOUNDS))


def test_the_exit_status_tells_the_verdict(capsys):
    assert (certificate.main(), certificate.main(EVEN_ODDS._replace(exceptions={}))) == (0, 1)
    lines = capsys.readouterr().out.splitlines()
    assert [line for line in lines if not line.startswith("ok ")] == [
        "The closed form is certified.",
        f"FAILED  the theorem holds for n < {BOUNDS.first_n}",
        "The closed form is NOT certified.",
    ]


TOO_BOLD = {
    "first_n": 190_000,
    "first_j": 140_000,
    "exact_terms": 20,
    "far_kernel": Stated("0.998"),
    "far_factor": Stated("25"),
    "f_remainder": Stated("0.0017"),
    "term_ratio": Stated("0.7"),
    "term_factor": Stated("16"),
    "r_exact": Stated("0.25"),
    "r_all": Stated("0.27"),
    "g": Stated("0.32"),
    "eta_quartic": Stated("0.04"),
    "eta_square": Stated("1.4"),
    "x": Stated("0.57"),
    "bell_factor": Stated("1.01"),
    "bell_rate": Stated("0.329"),
    "integral": Stated("11"),
    "remainder": Stated("8"),
    "c_odd": Stated("1934.5122"),
    "c_even": Stated("2044.3353"),
    "c_error": Stated("0.00001"),
    "gap": Stated("0.34"),
}


@pytest.mark.parametrize("name", BOUNDS._fields)
def test_every_bound_is_checked(name, monkeypatch):
    if name not in ("f_remainder", "term_ratio", "r_exact"):  # the other steps suffice
        monkeypatch.setattr(certificate, "on_the_circle", lambda bounds: ())
    bold = BOUNDS._replace(**{name: TOO_BOLD[name]})
    assert not all(holds for _, holds in certificate.claims(bounds=bold))


def test_the_balls_cover_the_circle():
    balls = proof_quantities.circle(10)
    for step in range(997):
        point = acb(arb(2 * step + 1) / 997).exp_pi_i() / 2
        assert any(ball.contains(point) for ball in balls)


def test_gaussian_integrals():
    value = proof_quantities.gaussian_integral(arb_poly([2, 3, 8]), arb(4))
    assert float(value) == pytest.approx(float(arb.pi().sqrt()) * (1 / 2 + 1 / 4) + 3 / 8)


def test_the_exception_in_exact_arithmetic():
    assert risk.win_probability(167, 196) < 0.5 < risk.win_probability(168, 196)
    assert (A390860()[196], EVEN_ODDS.by_rule(196)) == (169, 170)


@given(st.integers(197, 10**4) | st.integers(197, 10**100))
def test_a_term_is_the_least_that_passes(n):
    def passes(k):
        m = 2797 * k - 2387 * n
        return m >= (1935 if m % 2 else 2046)

    assert A390860()[n] - 1 == next(filter(passes, count(2387 * n // 2797)))


@pytest.mark.parametrize("start", [1, 196, 197, 2796, 2797, 10**12, 10**100, 10**5000], ids=hash)
def test_blocks_start_anywhere(start):
    a, n = A390860(), start
    for block in islice(definition_of(a).method.blocks_from(start), 2):
        assert block.first == n
        assert block.terms == [a.term(n + i) for i in range(len(block.terms))]
        assert len(block.terms) * n.bit_length() < 10**7
        n = block.last + 1


def test_the_second_opinion_owes_nothing_to_the_closed_form(monkeypatch):
    expected = A390860().first(3000)
    monkeypatch.setitem(EVEN_ODDS.exceptions, 5, 99)
    assert A390860()[5] == 99
    assert list(islice(definition_of(A390860()).facts.second_opinion[1](), 3000)) == expected


def test_only_even_odds_with_the_standard_dice_take_the_closed_form(monkeypatch):
    expected = [definitions.risk_needed(d, 0.5) for d in range(30)]
    assert [risk.attackers_needed(d) for d in range(30)] == expected
    assert risk.attackers_needed(196, "0.5") == 168
    assert risk.attackers_needed(10**100, 0.5) == A390860()[10**100] - 1
    monkeypatch.setitem(EVEN_ODDS.exceptions, 9, 1000)
    assert risk.attackers_needed(9) == 999
    for other in ({"threshold": 0.51}, {"sides": 8}, {"attack_dice": 2}, {"defense_dice": 3}):
        assert risk.attackers_needed(9, **other) < 99


def test_the_certificate_can_hold_blas_to_one_thread_before_numpy_is_loaded(root):
    probe = [sys.executable, "-c", "import sys, certificate; exit('numpy' in sys.modules)"]
    assert subprocess.run(probe, cwd=root / "scripts", check=False).returncode == 0


def test_the_closed_form_loads_no_heavy_library():
    probe = (
        "import sys; from oeisgen import A390860; from oeisgen.models import risk\n"
        "A390860()[10**100], A390860().first(10**4), risk.attackers_needed(10**100)\n"
        "print({'numpy', 'gmpy2', 'flint'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "set()"
