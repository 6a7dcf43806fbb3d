"""Every disguise is seen through, and the formula language confirms every relation."""

import os
import random
import re
from itertools import accumulate
from operator import mul
from pathlib import Path

import pytest

import disguises
from disguises import DOUBLED, KEEPING, LOSING, OF_TRIANGLES
from lookup_study import RANDOM
from oeisgen import BFile, build_index, define, lookup, transforms, verify
from oeisgen._lookup.chance import bits_in, bits_in_shape
from oeisgen._lookup.disguises import sides_of_given
from oeisgen._transforms.table import TRANSFORMS
from small_oeis import ENTRIES, write_clone

SCALE = int(os.environ.get("OEISGEN_TEST_SCALE", "1"))
CATALAN = ENTRIES["A000108"].terms


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = write_clone(tmp_path_factory.mktemp("clone"))
    build_index(folder, cache=folder)
    return folder


@pytest.fixture
def found(clone):
    """The match with this entry, once all the matches have been confirmed."""

    def find(sequence, terms, offset=0):
        matches = lookup(terms, offset=offset, cache=clone)
        for each in matches:
            confirm(each, BFile(offset, list(terms), []), clone)
        return next((each for each in matches if each.sequence == sequence), None)

    return find


def confirm(match, given, clone):
    formula, *remarks = match.relation.split("; ")
    helper = next((each for each in remarks if each.startswith("b = ")), None)
    if helper:
        confirm_by_transform(formula, helper, given, match)
        return
    report = verify(given, formula=formula, oeisdata=clone)
    assert all(each.code == "ends-early" for each in report.findings), f"{match}\n{report}"
    tested = int(re.search(r"(\d+) terms", report.results[0].summary)[1])
    beyond_the_last_index = max(0, 1 - given.offset)  # values of n, which it does not try
    assert tested >= match.matched - beyond_the_last_index - 1, f"{match}\n{report}"


def confirm_by_transform(formula, helper, given, match):
    """The words define b, which the public transforms then compute."""
    entry = ENTRIES[match.sequence]
    a, other = define(given.terms, offset=given.offset), define(entry.terms, offset=entry.offset)
    source = other if match.sequence in helper else a
    first = int(re.search(r"starting with b\((-?\d+)\)", helper)[1])
    if start := re.search(r" from \w+\((-?\d+)\) on", helper):
        terms = source[int(start[1]) :]
        source = define(terms, offset=1)
    value = re.search(r"positions of (-?\d+)", helper)
    makers = {
        "b = records": transforms.records,
        "b = indices of records": transforms.record_positions,
        "b = index of the first n": lambda s: transforms.first_occurrence(s, first),
        "b = positions": lambda s: transforms.positions(s, int(value[1])),
        "b = complement": transforms.complement,
        "b = run lengths": transforms.runs,
        "b = nonzero": lambda s: filter(None, s),
        "b = inverse Euler": transforms.inverse_euler,
    }
    make = next(make for words, make in makers.items() if helper.startswith(words))
    b = dict(zip(range(first, first + 400), make(source), strict=False))
    equation, _, least = formula.partition(" for n >= ")
    names = {"a": dict(a.items()).__getitem__, "b": b.__getitem__}
    names[match.sequence], agreed = dict(other.items()).__getitem__, 0
    for n in range(int(least or -9), 410):
        try:
            assert eval(equation.replace("=", "=="), names, {"n": n}), f"{match} at n = {n}"
        except KeyError:
            continue
        agreed += 1
    assert agreed == match.matched


def some_offsets(rng):
    """A usual one and an odd one, each with the last digit of an entry that has another."""
    usual, odd = [(0, 1), (1, 0)], [(2, -3), (3, 5)]
    return usual + odd if SCALE > 1 else [rng.choice(usual), rng.choice(odd)]


@pytest.mark.parametrize("name", KEEPING)
def test_a_disguise_that_keeps_the_terms(found, name):
    rng = random.Random(name)
    for i, offset in some_offsets(rng):
        sequence = f"A9000{i % 2 * (name != 'records')}{i}"
        count = rng.randint(10, 14)
        terms = KEEPING[name](ENTRIES[sequence].terms, count, rng)[
            : count * (1 + (name in DOUBLED))
        ]
        match = found(sequence, terms, offset)
        assert match, (sequence, terms)
        assert match.matched >= count - 1


@pytest.mark.parametrize("name", LOSING)
def test_a_disguise_that_loses_terms(found, name):
    family = "A90002" if name in OF_TRIANGLES else "A90004" if name == "complement" else "A90003"
    for i, offset in some_offsets(random.Random(name)):
        terms = LOSING[name](ENTRIES[f"{family}{i}"].terms, 24, None)[:30]
        assert found(f"{family}{i}", terms, offset), (i, terms)


@pytest.mark.parametrize("name", ["record positions", "run lengths", "records", *OF_TRIANGLES])
def test_an_entry_may_be_the_transform_of_the_given_terms(name, tmp_path):
    source = "A900020" if name in OF_TRIANGLES else "A900010" if name == "records" else "A900030"
    transformed = (KEEPING | LOSING)[name](ENTRIES[source].terms, 24, None)
    (tmp_path / "stripped").write_text(f"A999999 ,{','.join(map(str, transformed))},\n")
    build_index("stripped")
    [match] = lookup(ENTRIES[source].terms)
    assert match.matched == len(transformed)
    assert "the given terms" in match.disguise


def test_every_transform_of_the_table_is_tried():
    sides = [side for key in ("A900020", "A900030") for side in sides_of_given(ENTRIES[key].terms)]
    tried = {side.step.name.partition("(")[0] for side in sides}
    assert {name for name, each in TRANSFORMS.items() if each.is_offered} <= tried


@pytest.mark.parametrize(
    ("terms", "offset", "relation", "disguise"),
    [
        (CATALAN[:12], 0, "a(n) = A000108(n)", "the same terms"),
        (CATALAN[5:15], 1, "a(n) = A000108(n+4)", "the same terms"),
        ([7, 7, *CATALAN[:12]], 0, "a(n) = A000108(n-2) for n >= 2", "the same terms"),
        ([7, 7, 7, *CATALAN[1:12]], 0, "a(n) = A000108(n-2) for n >= 3", "the same terms"),
        (
            [x for n, term in enumerate(CATALAN) for x in ((-1) ** n * term, 0)],
            0,
            "abs(a(2*n)) = A000108(n) for n >= 0; the other terms are 0",
            "other signs, zeros between",
        ),
        ([-x for x in CATALAN], 0, "a(n) = -A000108(n)", "other signs"),
        (
            [x * (-1) ** n for n, x in enumerate(CATALAN)],
            1,
            "a(n) = (-1)^(n+1)*A000108(n-1)",
            "other signs",
        ),
        ([5 - 3 * x for x in CATALAN], 0, "a(n) = 5 - 3*A000108(n)", "an affine change"),
        (
            [x for term in CATALAN for x in (0, term, 0)],
            0,
            "a(3*n+1) = A000108(n) for n >= 0; the other terms are 0",
            "zeros between",
        ),
        (
            [*CATALAN[:7], 430, *CATALAN[8:12]],
            0,
            "a(n) = A000108(n) for n != 7; a(7) is 430, where the entry gives 429",
            "one wrong term",
        ),
        (
            list(accumulate(CATALAN)),
            0,
            "a(n) = Sum_{k=0..n} A000108(k)",
            "partial sums of the entry",
        ),
        (
            disguises.binomial(CATALAN[1:]),
            0,
            "a(n) = Sum_{k=0..n} binomial(n,k)*A000108(k+1)",
            "binomial transform of the entry",
        ),
        (
            disguises.euler(CATALAN[1:12]),
            0,
            "a(n) = [x^n] Product_{k=1..n} 1/(1 - x^k)^A000108(k) for n >= 1",
            "Euler transform of the entry",
        ),
        (CATALAN[3::2], 0, "a(n) = A000108(2*n+3)", "bisection of the entry"),
    ],
)
def test_how_a_relation_is_stated(found, terms, offset, relation, disguise):
    match = found("A000108", terms, offset)
    assert (match.relation, match.disguise) == (relation, disguise)


def test_an_entry_may_be_a_multiple_of_the_given_terms(found):
    halves = [(p - 1) // 2 for p in ENTRIES["A000040"].terms[1:30]]
    assert found("A000040", halves, 2).relation == "a(n) = (A000040(n) - 1)/2"


def test_the_zeros_may_be_in_the_entry(found):
    assert found("A900051", ENTRIES["A900051"].terms[::3][:12]).matched == 12


@pytest.mark.parametrize("place", range(10))
def test_a_wrong_term_is_named_wherever_it_stands(found, place):
    terms = ENTRIES["A900001"].terms[:10]
    terms[place] += 65521  # which the index cannot see
    assert found("A900001", terms, 1).wrong == place + 1
    terms[place] += 1
    assert (found("A900001", terms, 1).wrong, found("A900001", terms, 1).matched) == (place + 1, 9)


@pytest.mark.parametrize("error", [1, 65521])  # the index cannot see the second
def test_all_common_terms_are_compared_exactly(found, error):
    terms = ENTRIES["A900020"].terms.copy()
    assert found("A900020", terms).matched == 120
    terms[-1] += error
    assert found("A900020", terms).wrong == 119
    terms[-40] += error
    assert found("A900020", terms) is None


def test_the_last_row_counts_although_it_is_incomplete(tmp_path):
    terms = ENTRIES["A900020"].terms[:108]
    (tmp_path / "stripped").write_text(f"A999999 ,{','.join(map(str, terms))},\n")
    build_index("stripped")
    column = [terms[n * (n + 1) // 2 + 1] for n in range(1, 15)]
    [match] = lookup(column, offset=1)
    assert (match.matched, match.relation.split("; ")[0]) == (14, "a(n) = A999999(n*(n+1)/2+2)")
    assert lookup([*column[:-1], 0]) == []


def test_a_position_that_the_entry_rules_out_is_no_match(found):
    entry = ENTRIES["A900031"]
    ones = [n for n, term in enumerate(entry.terms, entry.offset) if term == 1]
    assert found("A900031", [*ones, 301]).matched == len(ones)
    assert found("A900031", [*ones, 300]) is None


def test_short_and_flat_lists(found):
    assert found("A900050", [1093, 3511], 1).relation == "a(n) = A900050(n)"
    assert found("A900050", [1093, 3511, 10**40 + 7, 5, 8, 13], 1).matched == 3
    assert found("A000108", [208012, 742900]).relation == "a(n) = A000108(n+12)"
    assert found("A900052", [1] * 20).matched == 20
    assert found("A000027", range(1, 21), 1).relation == "a(n) = A000027(n)"


def test_what_chance_explains_is_no_match(clone):
    assert lookup([7 * n + 3 for n in range(20)], cache=clone) == []  # an affine change of 1, 2, 3
    matches = lookup([2, 3], cache=clone)
    assert matches == []
    assert "They occur in A0000" in str(matches)
    rng = random.Random(0)
    assert [draw for draw in RANDOM.values() if lookup(draw(12, rng), cache=clone)] == []


def test_the_same_terms_come_first(tmp_path):
    sums = ",".join(map(str, accumulate(CATALAN)))
    lines = [f"A000108 ,{','.join(map(str, CATALAN))},", f"A999999 ,{sums},"]
    (tmp_path / "stripped").write_text("\n".join(lines))
    build_index("stripped")
    assert [each.sequence for each in lookup(accumulate(CATALAN))] == ["A999999", "A000108"]
    assert [each.sequence for each in lookup(CATALAN)] == ["A000108", "A999999"]
    assert "There are more matches" in str(lookup(CATALAN, limit=1))


def test_an_entry_comes_before_its_disguises_although_their_data_is_longer(tmp_path):
    lines = [f"A000001 ,{','.join(map(str, CATALAN[:18]))},"]
    for k in range(2, 150):
        lines.append(f"A{k:06} ,{','.join(str(k * term) for term in CATALAN)},")
    (tmp_path / "stripped").write_text("\n".join(lines))
    build_index("stripped")
    best = lookup(CATALAN)[0]
    assert (best.sequence, best.matched, best.untested) == ("A000001", 18, 12)
    assert "18 terms agree, and its DATA ends before the other 12." in str(best)


@pytest.mark.parametrize(
    "name", ["factors of 2 to 4", "doubled, plus 0 or 1", "steps that grow by 1 to 3"]
)
def test_large_terms_that_come_of_small_choices_tell_little(name):
    terms = RANDOM[name](20, random.Random(1))
    assert max(bits_in(terms), bits_in_shape([7 * term for term in terms])) < 40


def test_a_rule_is_no_small_choice():
    assert bits_in([2**n - 1 for n in range(20)]) > 100


def test_a_part_counts_for_no_more_than_its_share(clone):
    factors = [2, 4, 3, 3, 2, 4, 2, 3, 4, 4, 2, 3, 3, 3, 3, 3, 3]
    powers = ",".join(str(3**n) for n in range(30))
    Path("stripped").write_text(f"A999999 ,{powers},\n")
    build_index(clone, "stripped")
    assert lookup(accumulate(factors, mul)) == []
