import hashlib
import os
import shutil
import subprocess
import sys
from importlib import import_module
from itertools import islice
from math import comb, gcd
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import definitions
import oeisgen
from oeisgen import OeisgenError, Sequence, get, register, verify, write_bfile
from oeisgen._builtin.shipped import topics
from oeisgen._library.registry import definition_for

SCALE = int(os.environ.get("OEISGEN_TEST_SCALE", "1"))  # for a longer search by hand
NAMES = oeisgen.names()
A_NUMBERS = [name for name in NAMES if name != "DicewarsWins"]


@pytest.fixture
def _short_cross_check(monkeypatch):
    """`test_verify_passes` compares the two methods of each sequence at full length."""
    monkeypatch.setattr("oeisgen._checks.verify._CROSS_CHECK_TERMS", 20)


def test_every_class_in_the_catalogue_is_registered_with_published_terms():
    modules = (import_module(f"oeisgen._builtin.{topic}") for topic in set(topics().values()))
    classes = {
        name: cls
        for module in modules
        for name, cls in vars(module).items()
        if isinstance(cls, type) and cls.__module__ == module.__name__ and name[0] != "_"
    }
    assert sorted(classes) == NAMES
    for name, cls in classes.items():
        assert getattr(oeisgen, name) is cls
        assert all((cls().title, cls.keywords, cls.formulas, cls.crossrefs, cls.source))
        assert len(cls.published) >= 15 or name not in A_NUMBERS


@pytest.mark.slow
def test_verify_passes():
    report = verify()
    assert (report.ok, report.findings) == (True, [])
    published = sum(len(get(name).published) for name in NAMES) + 30
    assert report.compared == {"generator": published, "published": published}


@pytest.mark.usefixtures("_short_cross_check")
@pytest.mark.parametrize("name", A_NUMBERS)
def test_verify_fails_on_any_altered_term_or_offset(name, monkeypatch):
    cls = getattr(oeisgen, name)
    terms = cls.published
    for i in (0, len(terms) // 2, len(terms) - 1):
        monkeypatch.setattr(cls, "published", (*terms[:i], terms[i] + 1, *terms[i + 1 :]))
        [finding] = verify(name).findings
        assert (finding.code, f"a({cls.offset + i}) " in finding.message) == ("wrong-term", True)
    monkeypatch.setattr(cls, "published", terms)
    monkeypatch.setattr(cls, "offset", cls.offset + 1)
    assert "the offset is" in verify(name).findings[0].message


@pytest.mark.usefixtures("_short_cross_check")
def test_a_users_class_shadows_a_built_in_and_meets_its_published_terms(cli):
    @register
    class A167179(Sequence):
        offset = 1

        def term(self, n):
            return 2 * n + 2

    assert type(get(167179)) is A167179
    status, out, _ = cli("verify")
    assert status == 1
    assert (
        "A167179: error: a(6) is computed as 14, but OEIS A167179 has 15 (53 of 58 differ)" in out
    )


@pytest.mark.parametrize(
    ("name", "members", "ok", "code"),
    [
        ("A999999", {"term": lambda s, n: n}, False, "no-published-terms"),
        ("Draft", {"term": lambda s, n: n}, True, "no-published-terms"),
        ("Draft", {"generate": lambda s: [1], "published": (1, 2)}, False, "ends-early"),
        (
            "Draft",
            {"generate": lambda s: [1, 2], "term": lambda s, n: 1, "published": (1, 2)},
            False,
            "hooks-disagree",
        ),
    ],
)
def test_what_else_verify_finds(name, members, ok, code):
    report = verify(type(name, (Sequence,), {"offset": 1, **members}))
    assert (report.ok, [finding.code for finding in report.findings]) == (ok, [code])


def test_only_the_same_file_may_register_a_name_again():
    members = {"offset": 1, "term": lambda s, n: n, "__module__": __name__}
    register(type("Mine", (Sequence,), members))
    again = register(type("Mine", (Sequence,), members))
    assert type(get("mine")) is again
    with pytest.raises(
        OeisgenError, match=r"both .*test_catalog.py and .*definitions.py define Mine"
    ):
        register(type("Mine", (Sequence,), members | {"__module__": "definitions"}))


@pytest.mark.parametrize("name", ["A060644", "a060644", "A60644", "60644", " a0060644 ", 60644])
def test_ways_to_name_a_sequence(name):
    assert get(name) == oeisgen.A060644()


@pytest.mark.parametrize(("typo", "meant"), [("A39o860", "A390860"), ("dicewar", "DicewarsWins")])
def test_an_unknown_name_gets_the_nearest(typo, meant):
    with pytest.raises(oeisgen.UnknownSequenceError, match=f"nearest: {meant}"):
        get(typo)


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=5 * SCALE)
@given(start=st.integers(0, 1500), length=st.integers(0, 80))
def test_indexing_matches_streaming(name, start, length):
    a = get(name)
    indices = range(a.offset + start, a.offset + start + length)
    streamed = list(islice(a, start, start + length))
    assert [a[n] for n in indices] == a[indices.start : indices.stop] == streamed
    assert list(islice(a.items(indices.start), length)) == list(zip(indices, streamed, strict=True))
    assert {type(term) for term in streamed} <= {int}


@pytest.mark.parametrize(
    "name", ["A365443", "A371949", "DicewarsWins", "A000041", "A000045", "A000108", "A007318"]
)
def test_the_size_that_refuses_a_request_is_a_lower_bound(name):
    digits, digits_up_to = 0, definition_for(name).facts.digits_up_to
    for n, term in islice(get(name).items(), 3000):
        digits += len(str(term))
        assert digits_up_to(n) <= digits


def test_a390860_against_its_definition_and_far_out():
    a = get("A390860")
    assert a.first(60) == [1 + definitions.risk_needed(n, 0.5) for n in range(1, 61)]
    assert [a[n] for n in (148, 196, 1000, 10_000, 100_000)] == [128, 169, 856, 8536, 85344]


def test_the_divisibility_sequences_against_their_definitions():
    primes = definitions.primes_below(50_000)[3:]
    terms = (get(name).first(len(primes)) for name in ("A357913", "A103876", "A114013", "A078606"))
    for p, inverse, negated, nine, nearest in zip(primes, *terms, strict=True):
        assert (inverse, negated) == (pow(10, -1, p), pow(-10, -1, p))
        assert nine == next(k * p for k in range(1, 10) if k * p % 10 == 9)
        assert nearest == min(inverse, inverse - p, key=abs)


def test_a_far_prime():
    assert get("A357913")[10**8] == pow(10, -1, 2038074743)  # prime(10^8), from OEIS A006988


def test_the_formulas_of_the_arrays_hold():
    risk, wars = get("A371949"), get("DicewarsWins")
    for n in range(3, 9):
        for k in range(3, 9):
            earlier = 2890 * risk[n, k - 2] + 2611 * risk[n - 1, k - 1] + 2275 * risk[n - 2, k]
            assert risk[n, k] == 7776 * earlier
            assert wars[n, k] == sum(
                (-1) ** j * comb(n + k, j) * comb(7 * n - 6 * j - 1, n + k)
                for j in range((6 * n - k - 1) // 6 + 1)
            )


# The SHA-256 of each b-file on oeis.org, which ends with some empty lines.
@pytest.mark.parametrize(
    ("name", "last", "empty_lines", "digest"),
    [
        ("A366451", 10000, 1, "5be9adb68548483b07b5fb454b155d07d60b53fb9772d689324f1156f3a3c8a4"),
        ("A060644", 10000, 1, "72de083df6332acf631b7a17f41ac8d512fd46d3c82623524c2c8ef3d4b01921"),
        ("A357913", 10000, 1, "00fc4b7d768e5ec5d1220c150a0f582be125d5fa4501b26bef12e8828f692951"),
        ("A000040", 10000, 7, "ef3beecd3bca4a02ca5053e5a3afc3e0d69e43b49b9aaa91073fc4fb9e4d50de"),
        ("A000045", 2000, 3, "fb52264d1faa56aa9d3bc9f52eb42fe5c9beaba71cef4a0e50689bbbbeb923e4"),
        ("A007318", 10152, 7, "9af78eceae509970a41cee3befe1051b07cf92bd03a5be216c9b0b984b7efe23"),
        ("A001113", 50000, 5, "9eef3a3fe766065b330d8f1f398efc62f19cd3af299af8ca252ef98818a3dc9d"),
        ("A000796", 20000, 4, "f8772370d624d403f056e3e3d4aadb15fec135d5075b5506053eb86460f4e20b"),
        ("A005117", 60794, 4, "e6dd24e74e6d93ad8533b1d111943240a9f20f1da2a34576e6aed2de6c8d2a71"),
        ("A000010", 100000, 5, "45f52ba41aaa661c8cd9d8dc1dde084aee95cc4a700fa3c1056f510eba2f2864"),
        ("A000203", 100000, 4, "c3e2cd7e7fb1b7374cea5a5bb69c7ecf9e52033d3a3a898b13edd94e89d0bb2d"),
    ],
)
def test_the_published_b_files_are_reproduced(name, last, empty_lines, digest):
    written = Path(write_bfile(name, n=last).path).read_bytes()
    assert hashlib.sha256(written + b"\n" * empty_lines).hexdigest() == digest


def test_the_classics_against_their_definitions():
    for n in range(1, 200):
        divisors = [d for d in range(1, n + 1) if n % d == 0]
        assert (get("A000005")[n], get("A000203")[n]) == (len(divisors), sum(divisors))
        assert get("A000010")[n] == sum(gcd(k, n) == 1 for k in range(1, n + 1))
        assert (n in get("A005117")) == all(n % d**2 for d in divisors[1:])
        assert (n in get("A000040")) == definitions.is_prime(n)
        assert get("A007318").row(n) == [comb(n, k) for k in range(n + 1)]
    partitions, catalan = [1] + [0] * 299, [1]
    for part in range(1, 300):
        for total in range(part, 300):
            partitions[total] += partitions[total - part]
        catalan.append(sum(a * b for a, b in zip(catalan, reversed(catalan), strict=True)))
    assert (get("A000041").first(300), get("A000108").first(300)) == (partitions, catalan)


@pytest.mark.parametrize("name", ["A000005", "A000040", "A000041", "A000045", "A000108", "A000796"])
def test_a_classic_refuses_what_it_could_not_finish(name):
    with pytest.raises(oeisgen.LimitError):
        get(name)[10**100]


@pytest.mark.skipif(not shutil.which("gp"), reason="PARI/GP is not installed")
@pytest.mark.parametrize(
    ("name", "unit", "last"),
    [
        ("A390860", "n", 400),
        ("A366451", "n", 2000),
        ("A357913", "n", 200_000),
        ("A365443", "rows", 100),
        ("A371949", "rows", 100),
    ],
)
def test_pari_writes_the_same_bytes(root, name, unit, last):
    programs = [root / "scripts" / "peers" / f"{each}.gp" for each in ("output", name)]
    subprocess.run(
        ["gp", "-q", "-s", "200000000", *programs],
        input=f"bfile({last}); fileclose(out)\n".encode(),
        env=os.environ | {"OUT": "pari.txt"},
        check=True,
    )
    write_bfile(name, "ours.txt", **{unit: last})
    assert Path("ours.txt").read_bytes() == Path("pari.txt").read_bytes()


@pytest.mark.parametrize(
    ("code", "loaded"),
    [
        ("import oeisgen", []),
        ("from oeisgen._cli.app import run; run(['--help'])", []),
        ("from oeisgen import A366451; A366451()[5]", ["oeisgen._builtin.dice"]),
    ],
)
def test_nothing_heavy_is_imported_before_it_is_used(code, loaded):
    watched = [
        "numpy",
        "gmpy2",
        "flint",
        "sympy",
        "loky",
        "rich",
        "httpx",
        *(f"oeisgen._builtin.{t}" for t in set(topics().values())),
    ]
    probe = f"{code}\nimport sys; print([m for m in {watched} if m in sys.modules])"
    output = subprocess.check_output([sys.executable, "-c", probe], text=True)
    assert output.splitlines()[-1] == str(loaded)


def test_every_public_name_exists():
    assert all(hasattr(oeisgen, name) for name in dir(oeisgen))
    assert {*oeisgen.__all__, *NAMES} < set(dir(oeisgen))
    assert not hasattr(oeisgen, "A999999")
