"""`Guess.sequence`, and what may not be made of it."""

import copy
from dataclasses import asdict
from math import comb, factorial, prod

import pytest

from oeisgen import (
    DefinitionError,
    Guess,
    UsageError,
    check,
    define,
    guess,
    load,
    make_entry,
    transforms,
    verify,
    write_bfile,
)

SOURCE = "from oeisgen import guess\nA999999 = guess([2**n for n in range(12)])[0].sequence\n"
POWERS = [2**n for n in range(20)]


@pytest.fixture
def lucas():
    return guess([1, 3, 4, 7, 11, 18, 29, 47, 76, 123], offset=1)[0].sequence


def test_it_goes_on_and_says_that_it_is_a_conjecture(lucas):
    assert (lucas.offset, lucas[1], lucas[20]) == (1, 1, 15127)
    assert lucas.title == "Conjecture: a(n) = a(n-1) + a(n-2) for n >= 3."
    assert "Conjecture" in repr(lucas)
    assert "Conjecture: a(n) = a(n-1)" in lucas._repr_html_()
    assert transforms.partial_sums(lucas).title.startswith("Conjecture: Partial sums")


def test_irregular_first_terms_are_kept_and_a_polynomial_jumps():
    [found] = guess([7, 7, *(n * n for n in range(2, 25))])
    assert (found.sequence.first(4), found.sequence[10**20]) == ([7, 7, 4, 9], 10**40)


def test_a_guess_stays_plain_data():
    [found] = guess(POWERS)
    assert copy.deepcopy(found).sequence[30] == 2**30
    by_hand = Guess(**asdict(found))
    assert by_hand == found
    with pytest.raises(UsageError, match="no terms to continue"):
        by_hand.sequence  # noqa: B018


def halved(n):
    return sum(2**24 * factorial(n) // factorial(k) // 2**k for k in range(n + 1))


@pytest.mark.parametrize(
    ("term", "kind", "n", "reason"),
    [
        (lambda n: factorial(40) // prod(range(26 - n, 26)), "holonomic", 26, "divides by 0"),
        (lambda n: 2**60 * comb(2 * n, n) // 8**n, "holonomic", 22, "no integer"),
        (lambda n: 2**60 * comb(2 * n, n) // 8**n, "algebraic", 22, "no integer"),
        (halved, "exponential", 25, "no integer"),
    ],
)
def test_a_formula_that_gives_no_term_says_so(term, kind, n, reason):
    [sequence] = [each.sequence for each in guess(map(term, range(20))) if each.kind == kind]
    assert sequence.first(n) == list(map(term, range(n)))
    with pytest.raises(DefinitionError, match=rf"continued to a\({n}\): .*{reason}"):
        sequence.first(n + 5)


@pytest.mark.parametrize(
    "derive",
    [
        lambda a: a,
        transforms.partial_sums,
        lambda a: transforms.convolution("A000045", a),
        lambda a: define(lambda k: k % 2 == 1, shape="filter", among=a),
        lambda a: transforms.differences(define("Numbers k such that k is odd", among=a)),
    ],
)
def test_no_bfile_or_entry_is_made_of_it(lucas, tmp_path, derive):
    with pytest.raises(UsageError, match=r"conjectured.*a b-file must"):
        write_bfile(derive(lucas), "b.txt", count=8)
    with pytest.raises(UsageError, match=r"conjectured.*an entry must"):
        make_entry(derive(lucas), count=8)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "arguments",
    [
        "mine.py",
        "mine.py:A999999 --name A999998 --title Proved",
        "A999999 --load mine.py --then partial-sums",
        "'a(n) = A999999(n) + 1' --offset 0 --load mine.py",
        "'Partial sums of A999999' --load mine.py",
        "'Numbers k such that k+1 is prime' --among mine.py",
    ],
)
def test_the_commands_refuse_it_too(cli, tmp_path, arguments):
    (tmp_path / "mine.py").write_text(SOURCE)
    for command in ("b-file", "entry"):
        outcome = cli(f"{command} {arguments} --count 4")
        assert (outcome.status, outcome.out) == (2, "")
        assert "are conjectured, as they rest on a guess" in outcome.err
    shown = cli(f"terms {arguments} --count 4")
    assert (shown.status, shown.err.count("The terms are conjectured")) == (0, 1)
    assert not list(tmp_path.glob("b*"))


def test_it_never_counts_as_a_generator(tmp_path):
    (tmp_path / "mine.py").write_text(SOURCE)
    (tmp_path / "b999999.txt").write_text("".join(f"{n} {t}\n" for n, t in enumerate(POWERS)))
    load("mine.py")
    [checked] = check("b999999.txt").to_json()["files"]
    assert checked["compared"]["generator"] == 0
    assert "rests on a guess" in checked["summary"]
    assert not check("b999999.txt", require_generator=True).ok
    [verified] = verify("A999999").to_json()["files"]
    assert verified["compared"] == {"generator": 0, "published": 20}
    assert "conjectured" in verified["summary"]
