"""Where a filter begins and ends, the bound that it gives, and probable primes."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from scratch_files import pairs_in, terms_of, write, write_entry, write_terms

from oeisgen import define, make_entry, write_bfile
from runs.workforces import eager

__all__ = ["eager"]

PERFECT = "def ok(k): return k in (6, 28, 496, 8128)"
BREAKING = "def ok(k):\n    if k == 1000: raise {}\n    return k in (6, 28, 496, 8128)"
COMMANDS = [
    "b-file",
    "terms",
    "entry",
    "guess",
    pytest.param("plot -o p.png", marks=pytest.mark.slow),
]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_bound_at_the_last_candidate(cli, command):
    outcome = cli(f"{command} {write('s.py', PERFECT)} --search-to 8127")
    assert (outcome.status, "a(4) > 8127" in outcome.out + outcome.err) == (0, True)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(("error", "status"), [("KeyboardInterrupt", 130), ("ValueError", 1)])
def test_the_bound_of_a_search_that_is_broken_off(cli, command, error, status):
    outcome = cli(f"{command} {write('s.py', BREAKING.format(error))}")
    assert (outcome.status, outcome.err.endswith("; a(4) > 999\n")) == (status, True), outcome.err


def test_the_bound_when_the_range_is_reached_or_the_time_is_up():
    perfect = define(lambda k: k in (6, 28), shape="filter")
    assert write_bfile(perfect, count=2).search_bound == "a(3) > 28"
    assert re.fullmatch(r"a\(3\) > \d+", write_bfile(perfect, time_limit=0.05).search_bound)


def test_a_round_bound_is_a_power(cli):
    write("s.py", "def ok(k): return k == 10**9 - 1")
    assert "a(2) > 10^9." in cli("b-file s.py --start 999999990 --search-to 1e9").err


def test_no_bound_without_a_candidate_tried(cli):
    assert ">" not in cli(f"terms {write('s.py', BREAKING.format('OSError'))} --start 1000").err


@pytest.mark.parametrize("command", ["b-file", "entry"])
def test_the_bound_of_a_search_that_finds_nothing(cli, command):
    outcome = cli(f"{command} {write('s.py', PERFECT)} --search-to 5")
    assert (outcome.status, "a(1) > 5" in outcome.err) == (1, True)


ONLY_ONCE = """
    import os
    def ok(k):
        assert k != 500 or not os.path.exists("b_s.txt")
        return k in (6, 8128)
"""


def test_a_higher_bound_goes_on_from_the_last(cli):
    assert cli(f"b-file {write('s.py', ONLY_ONCE)} --search-to 999").status == 0
    outcome = cli("b-file s.py --search-to 9999")
    assert "a(3) > 9999" in outcome.err
    assert pairs_in(Path("b_s.txt").read_text()) == [(1, 6), (2, 8128)]


@pytest.mark.parametrize("change", ["--start 7", "--among A000040", "--offset 0"])
def test_other_candidates_are_not_resumed(cli, change):
    write("s.py", "def ok(k): return k < 12")
    cli("b-file s.py --search-to 99")
    outcome = cli(f"b-file s.py --search-to 99 --force {change}")
    assert (outcome.status, "Not resuming" in outcome.err) == (0, True)


def test_a_search_that_passes_a_known_term_fails(cli):
    write("A999001.py", PERFECT)
    write_entry("A999001.seq", [6, 28, 496, 8128, 9000], 1)
    outcome = cli("b-file A999001.py --search-to 9999")
    assert (outcome.status, "9000 is not found" in outcome.err) == (1, True)
    write_terms("b999001.txt", [6, 28, 496, 8128, 9000], 1)
    assert cli("check b999001.txt --sequence A999001.py --search-to 9999").status == 1


def test_a_search_starts_at_a_low_first_term_of_its_entry(cli):
    write("A999001.py", "def ok(k): return k % 2 == 0")
    write_entry("A999001.seq", [0, 2, 4, 6], 1)
    assert terms_of(cli("terms A999001.py --count 2")) == [0, 2]


def test_an_entry_comments_on_the_bound():
    perfect = define(lambda k: k in (6, 28, 496, 8128), shape="filter", title="Perfect.")
    with pytest.warns(UserWarning, match="DATA ends after 4 terms"):
        text = make_entry(perfect, search_to=9000).to_text()
    assert ("%C Draft a(5) > 9000." in text, "nonn,more" in text) == (True, True)


def test_candidates(cli):
    write("s.py", "def ok(k): return k % 2 == 0")
    assert terms_of(cli(f"terms s.py --among {write('t.txt', '1 2 3 8 9')}")) == [2, 8]
    assert "must increase" in cli("terms s.py --among A000045").err
    even = define(lambda k: k % 2 == 0, shape="filter", among=lambda n: n * n)
    assert (even.first(2), 16 in even, 6 in even) == ([4, 16], True, False)


def test_the_candidates_have_their_own_entry(cli):
    write("s.py", "def ok(k): return True")
    write("A999001.py", "def a(n): return n + 5")
    outcome = cli("terms s.py --offset 1 --among A999001.py --count 1")
    assert outcome == (0, "6\n", "The candidates are the terms of A999001 from n = 1 on.\n")
    write_entry("A999001.seq", [5, 6, 7, 8], 0)
    assert cli("terms s.py --offset 1 --among A999001.py --count 1") == (0, "5\n", "")


@pytest.mark.slow
@pytest.mark.usefixtures("eager")
def test_workers_give_the_same_terms_and_bound(cli):
    write("s.py", "def ok(k): return k % 10 == 7")
    outcome = cli("b-file s.py --among A000040 --search-to 5000 --jobs 2 -o -")
    primes = [k for k in range(7, 5000, 10) if all(k % d for d in range(2, k))]
    assert pairs_in(outcome.out) == list(enumerate(primes, 1))
    assert f"a({len(primes) + 1}) > 5000" in outcome.err


SYMPY = "from sympy import isprime\ndef ok(k): return isprime(2**k - 1)"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "is_probable"),
    [("--search-to 64", False), ("--search-to 90", True), ("--search-to 90 --prove", False)],
)
def test_sympys_probable_primes_are_named(cli, options, is_probable):
    outcome = cli(f"b-file {write('s.py', SYMPY)} {options}")
    assert (outcome.status, "probable primes" in outcome.err) == (0, is_probable)


def test_a_resumed_run_still_names_them_and_a_proof_begins_afresh(cli):
    cli(f"b-file {write('s.py', SYMPY)} --search-to 100")
    assert "probable primes" in cli("b-file s.py --search-to 101").err
    assert "Not resuming" in cli("b-file s.py --search-to 101 --prove").err


def test_a_proof_catches_a_composite_that_passes(cli, monkeypatch):
    monkeypatch.setattr("sympy.ntheory.primetest.is_strong_bpsw_prp", lambda number: True)
    write("s.py", SYMPY)
    assert terms_of(cli("terms s.py --start 101 --count 1")) == [101]
    assert terms_of(cli("terms s.py --start 101 --count 1 --prove")) == [107]


@pytest.mark.slow
def test_sympy_is_watched_although_a_function_imports_it():
    write("s.py", "def a(n):\n    from sympy import nextprime\n    return nextprime(10**30)")
    command = [sys.executable, "-m", "oeisgen", "terms", "s.py", "--count", "1"]
    assert "probable primes" in subprocess.run(command, capture_output=True, text=True).stderr


def test_gmpy2_is_named_and_cannot_be_proved(cli):
    write("s.py", "from gmpy2 import is_prime\ndef ok(k): return is_prime(k)")
    assert "gmpy2's is_prime finds is a probable prime" in cli("terms s.py").err
    assert "--prove cannot reach gmpy2's is_prime" in cli("terms s.py --prove").err
