"""No line can crash or hang a check, even where no clock or signal would end it."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from evaluating import SCALE, tree_of

from formula_laws import SEEDS, SQUARES, check_laws, entry_with
from oeisgen import BFile, OeisgenError, check, verify
from oeisgen._formulas.syntax import grammar, tokens

LONGEST = 10**5 * SCALE  # in place of the limit on a line's length

FOUND_BY_FUZZING = [
    "G.f.: x^10^400 + 1/(1 - x)",
    "E.g.f.: LambertW(x^(10^30)*exp(x))",
    "a(n) = harmonic(Pi*mod((n > 1)))",
    "a(n) = 3Sum_-1)",
    "a(n) = sum(is_power=0, n, 1)",
    "a(n) = [4, -1, ...] + 1.5...",
]
OUT_OF_REACH = [
    "a(n) = 9^9^9^9",
    "a(n) = (10^9)!",
    "a(n) = Sum_{k=1..10^12} k",
    "a(n) = Sum_{k>=1} k",
    "a(n) = Sum_{k=1..10^5} 2^(10^6 + k)",
    "a(n) = Product_{k=1..10^5} 10^(10^5)",
    "a(n) = Sum_{k=1..10^5} Stirling2(2000, 2)",
    "a(n) = " + "Sum_{k=1..999} " + "(Sum_{k=1..999} " * 12 + "k" + ")" * 12,
    "a(n) = floor(Product_{k=1..10^4} exp(10^6))",
    "a(n) = floor(Gamma(Pi^30))",
    "a(n) = [x^(10^9)] 1/(1 - x)",
    "a(n) = [x^90000] exp(exp(x) - 1)",
    "a(n) = [x^999] (1 + 10^(10^5)*x)^999",
    "a(n) = A000045(10^30)",
    "G.f.: (2 + x)^(10^30)",
    "G.f.: 1/x^(10^30)",
    "a(n) = b(n), where b(k) = b(k+1) + b(k+2)",
    "a(n) = 0." + "7" * (LONGEST // 2),
    "a(n) = " + "(" * 3000 + "n" + ")" * 3000,
    "a(n) = " + "sum(" * 40 + "n" + ")" * 40,
    "a(n) = n" + " % 7" * 3000,
    "G.f.: A" + "'" * 5000 + "(x)",
    "a(n) > 0" + " => n > 0" * 1000,
    "a(n) = " + "1+" * (LONGEST // 2) + "1",
    "a(n) = " + "-" * (LONGEST * 9 // 10),
    "a(n) = Sum_{k = 1" + " " * (LONGEST * 9 // 10) + "?",
    "a(n) = Sum_{k = 1" + ", 1" * 500 * SCALE + "?",
]


def in_a_thread(function):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function).result()


@pytest.mark.parametrize("line", [*SEEDS, *map(str.encode, FOUND_BY_FUZZING)], ids=lambda x: x[:30])
def test_the_laws_hold(line, tmp_path):
    check_laws(line, tmp_path)


@pytest.mark.parametrize("line", OUT_OF_REACH, ids=lambda line: line[:40])
def test_what_is_out_of_reach_is_refused_without_a_clock(line, tmp_path, monkeypatch):
    monkeypatch.setattr(tokens, "MAX_LENGTH", LONGEST)
    monkeypatch.setattr(grammar, "_MOST_REREAD", 3000 * SCALE)
    path = entry_with(line, "plain", tmp_path)
    [result] = in_a_thread(lambda: check(path, cache=tmp_path, time_limit=0)).results
    assert [each.verdict for each in result.formulas] == ["unread"]
    try:
        report = in_a_thread(lambda: verify(BFile(0, SQUARES, []), formula=line))
    except OeisgenError:
        return
    assert not report.ok


def test_the_limit_on_the_length_of_a_line():
    with pytest.raises(OeisgenError, match="the limit is 1000000 characters"):
        tree_of("1+" * 500_000 + "1")
