"""gp as a running process: its traps, and its life."""

import gc
import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from math import comb
from pathlib import Path

import pytest
import sympy

from oeisgen import DefinitionError, HookError, OeisgenError, pari, write_bfile
from oeisgen._deadline import until
from oeisgen._programs.gp import session
from programs.processes import children, linux_only, script, terms_in
from runs.workforces import wait_until

__all__ = ["children"]

pytestmark = pytest.mark.usefixtures("gp")

PROBABLE = "probable primes"


def test_a_gprc_is_not_read(monkeypatch):
    Path("gprc").write_text('colors = "darkbg"\necho = 1\nlines = 1\nlinewrap = 20\n')
    monkeypatch.setenv("GPRC", os.path.abspath("gprc"))
    assert pari("a(n) = 10^n")[5000] == 10**5000


def test_the_stack_grows_whatever_the_program_sets():
    a = pari("default(parisizemax, 10^6); allocatemem(10^6);\na(n) = #vector(n, i, i)")
    assert a[3 * 10**6] == 3 * 10**6


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("1/2", "gives the fraction 1/2, not an integer"),
        ("2.", "gives the real 2.0"),
        ("m", "gives the polynomial m, not an integer; gp takes an unknown name"),
        ("Mod(1, 2)", "gives the residue Mod(1, 2), not an integer; lift()"),
        ("ffgen(7)^0", "gives the t_FFELT 1"),
        ('"12"', "gives the string 12"),
        ("[1]", "gives the vector [1]"),
        ("1/0", "failed in gp: impossible inverse"),
        ("b(1)", "failed in gp: not a function in function call; the program calls"),
        ("input()", "failed in gp: user error: input() has nothing to read"),
        ("#vector(10^13)", "overflows gp's stack"),
        ('eval("default(parisizemax, 10^8)")', "was broken off by gp"),
    ],
)
@pytest.mark.parametrize("n", [3, 5000])
def test_what_is_no_integer_is_refused_with_its_n(value, words, n):
    with pytest.raises(OeisgenError) as caught:
        pari(f"a(n) = if(n == {n}, {value}, n)")[1:9000]
    assert words in str(caught.value)
    assert f"a({n}) " in str(caught.value) or "broken off" in words


@pytest.mark.parametrize("k", [3, 5000])
def test_a_verdict_must_be_an_integer_too(k):
    with pytest.raises(DefinitionError, match=rf"isok\({k}\) gives the polynomial"):
        pari(f"isok(k) = if(k == {k}, x, k % 100 == 0)").first(99)


def test_a_gp_that_ends_is_an_error_and_the_next_call_has_another():
    a = pari("a(n) = if(n == 3, quit, n)")
    with pytest.raises(HookError, match=r"in a\(3\), .*gp has quit"):
        a[3]
    assert a[4] == 4


def test_a_loop_that_ends_without_a_value_is_pointed_out(cli):
    loop = "gp:a(n) = for(k = 1, 3, if(k == n, return(k)))"
    assert "Warning: Draft: a(4) is 0, as it is if" in cli("terms --n 5", loop).err
    assert "Warning" not in cli("terms --n 5", f"{loop}; 0").err


def test_long_terms_from_reals_get_the_precision_that_they_need():
    a = pari("a(n) = round(((1 + sqrt(5)) / 2)^n / sqrt(5))")
    assert a[1:600] == [sympy.fibonacci(n) for n in range(1, 600)]


@pytest.mark.parametrize(
    "program",
    [
        "a(n) = floor(log(10^n) / log(10))",
        "a(n) = ceil(-log(10^n) / log(10))",
        "a(n) = truncate(-log(10^n) / log(10))",
        "a(n) = 1 + log(10^n) \\ log(10)",
        "a(n) = #contfrac(Pi)",
        "\\p 5\na(n) = (1. + 10^(-10 * n) > 1)",
        "isok(k) = #contfrac(2^(k / (k + 1))) > 60",
    ],
)
def test_terms_that_rest_on_rounding_are_refused(program):
    with pytest.raises(OeisgenError, match="realprecision"):
        pari(program).first(3)


def test_a_quotient_of_reals_keeps_its_meaning():
    program = "a(n) = -n * 10 \\ sqrt(2) + 7 \\ 2 \\ Pi^0 + 2 * n^2 \\/ Pi"
    assert pari(program).first(3) == [-8 + 3 + 1, -15 + 3 + 3, -22 + 3 + 6]


def test_a_real_that_is_whole_may_be_rounded_down():
    assert pari("a(n) = floor(sqrt(n)) + ceil(n / 2)")[1:5] == [2, 2, 3, 4]


@pytest.mark.parametrize(
    ("body", "term"),
    [
        ("nextprime(n) - n", 57),
        ("ispseudoprime(n + 57)", 1),
        ("#select(ispseudoprime, [n + 57])", 1),
        ("forprime(p = n, , return(p - n))", 57),
        ("numdiv(n + 57)", 2),
        ("sumdiv(n, d, omega(d + 57) == 9)", None),
    ],
)
def test_probable_primes_are_named_unless_they_are_proved(cli, body, term):
    far = "terms --from 10^30 --count 1"
    _, out, err = cli(far, f"gp:a(n) = {body}")
    assert PROBABLE in err
    assert term is None or out == f"{term}\n"
    _, proved, err = cli(f"{far} --prove", f"gp:a(n) = {body}")
    assert (proved, PROBABLE in err) == (out, False)
    assert PROBABLE not in cli("terms --n 9", f"gp:a(n) = {body}").err


@pytest.mark.parametrize(
    "program",
    [
        "a(n) = n = 2^89 - 1; omega(n)",
        "a(n) = n <<= 89; omega(n - 1)",
        "a(n) = [n, m] = [2^89 - 1, 0]; omega(n)",
        "a(n) = if(n == 1, a(2^89 - 1), omega(n))",
        "a(n) = sum(n = 2^89 - 1, 2^89 - 1, omega(n))",
        "a(n) = apply(n -> omega(n), [2^89 - 1])[1]",
        "a(n) = foreach([2^89 - 1], n, return(omega(n))); 0",
    ],
)
def test_a_small_index_may_lead_to_a_large_prime(cli, program):
    _, out, err = cli("terms --n 1", f"gp:{program}")
    assert (out, PROBABLE in err) == ("1\n", True)


def test_what_a_function_prints_is_no_term(cli):
    _, out, err = cli("terms --n 3", 'gp:a(n) = print1(n, " seen "); n^2')
    assert (out, "2 seen 3 seen" in err) == ("1, 4, 9\n", True)


def test_a_program_needs_no_folder_as_a_worker_may_lack_it(monkeypatch, tmp_path):
    (gone := tmp_path / "gone").mkdir()
    monkeypatch.chdir(gone)
    a = pari("a(n) = n^2")
    monkeypatch.chdir(tmp_path)
    gone.rmdir()
    assert a[3] == 9


def test_parallel_functions():
    assert pari("a(n) = parsum(k = 1, n, sigma(k))").first(3) == [1, 4, 8]


@pytest.mark.parametrize("offset", [-3000, 10**30])
def test_many_cheap_terms_are_written_as_they_are(offset):
    write_bfile(pari("a(n) = (-1)^n * n^2", offset=offset), "b.txt", count=30_000)
    lines = (f"{n} {(-1) ** (n % 2) * n * n}\n" for n in range(offset, offset + 30_000))
    assert Path("b.txt").read_text() == "".join(lines)


def test_terms_on_both_sides_of_a_machine_word():
    terms = [(-1) ** n * (2 ** (n // 150) - n % 3) for n in range(1, 12_000)]
    assert pari("a(n) = (-1)^n * (2^(n \\ 150) - n % 3)")[1:12_000] == terms


def test_a_long_term_among_cheap_ones_ends_the_file():
    write_bfile(pari("a(n) = if(n == 5000, 10^1000, n)"), "b.txt")
    assert terms_in("b.txt") == list(range(1, 5000))


def test_nothing_is_computed_past_the_range_or_the_digit_limit():
    write_bfile(pari("a(n) = if(n > 9000, quit, n)"), "b.txt", n=9000)
    assert terms_in("b.txt") == list(range(1, 9001))
    write_bfile(pari("a(n) = if(n > 12, quit, 2^2^n)"), "c.txt")
    assert len(terms_in("c.txt")) == 11


def test_huge_terms_reach_the_file():
    write_bfile(pari("a(n) = -7^(4000 * n)"), "b.txt", n=5, max_digits=0)
    assert terms_in("b.txt") == [-(7 ** (4000 * n)) for n in range(1, 6)]


def test_tables():
    triangle = pari("T(n, k) = binomial(n, k)")
    assert triangle[0:210] == [comb(n, k) for n in range(20) for k in range(n + 1)]
    array = pari("A(n, k) = 1000 * n + k", offset=1)
    assert array[1:5051] == [1000 * n + d - n for d in range(2, 102) for n in range(1, d)]
    assert pari("row(n) = vector(n % 3, i, n)").first(7) == [1, 2, 2, 4, 5, 5, 7]


def test_searches():
    assert pari("isok(k) = -(k % 999 == 7)", start=-2000)[1:99] == [*range(-1991, 95_000, 999)]
    primes = [p for p in sympy.primerange(10**5) if p % 100 == 1]
    assert pari("isok(k) = k % 100 == 1", among="A000040").first(len(primes)) == primes
    assert (8 in pari("isok(k) = k % 2"), 9 in pari("isok(k) = k % 2")) == (False, True)


def test_a_function_with_a_state_is_always_called_in_order():
    a = pari("s = 0;\na(n) = s += n")
    assert [a[5], a[3], a[3], a[4000]] == [15, 6, 6, comb(4001, 2)]
    assert a[2:9000] == [comb(n + 1, 2) for n in range(2, 9000)]
    assert a[7] == 28


def test_each_pass_of_a_search_with_a_state_has_its_own():
    a = pari("c = 0;\nisok(k) = c++; c % 3 == 0")
    one, other = a.items(1), a.items(1)
    terms = [next(each)[1] for each in (one, one, other, one, other, other, other, one)]
    assert terms == [3, 6, 3, 9, 6, 9, 12, 12]
    with pytest.raises(DefinitionError, match="depends on the candidates before it"):
        assert 3 in a


@pytest.mark.slow
@pytest.mark.parametrize(("slow", "tries"), [(9, 1), (20_000, 2)])
def test_a_time_limit_keeps_the_terms_before_a_slow_one(capsys, monkeypatch, slow, tries):
    """Among cheap terms, a slow one ends a sprint after a second, and is then tried alone."""
    monkeypatch.setattr(session, "_SALVAGE_SECONDS", 60)
    printed = []

    def is_stuck():
        printed.append(capsys.readouterr().err)
        return "".join(printed).count("stuck") >= tries

    a = pari(f'a(n) = if(n < {slow}, n, print("stuck"); while(1, ))', shape="term")
    with pytest.warns(UserWarning, match="the time limit ran out"), until(is_stuck):
        write_bfile(a, "b.txt", n=10**5, time_limit=15)
    assert terms_in("b.txt") == list(range(1, slow))


@linux_only
def test_a_command_that_is_broken_off_gives_no_term(monkeypatch):
    monkeypatch.setattr(session, "_SALVAGE_SECONDS", 0.2)
    a = pari('a(n) = if(n < 5, n, system("touch stuck; sleep 600"))')
    with pytest.warns(UserWarning, match="the time limit ran out"), until(Path("stuck").exists):
        write_bfile(a, "b.txt", n=9, time_limit=60)
    assert terms_in("b.txt") in ([1, 2, 3], [1, 2, 3, 4])


@pytest.mark.slow
def test_a_program_that_catches_errors_never_catches_one_of_ours():
    pause = "my(due = getwalltime() + 1100); while(getwalltime() < due, )"
    a = pari(f"a(n) = iferr(if(n == 5000, {pause}); n, E, -1)")
    assert a[1:9000] == list(range(1, 9000))


@linux_only
def test_one_gp_serves_a_sequence_until_that_is_collected(children):
    a = pari("a(n) = n^2")
    assert (children.named("gp"), a[3]) == ([], 9)
    [gp] = children.named("gp")
    assert (a[1:200][-1], children.named("gp")) == (199**2, [gp])
    os.kill(gp, signal.SIGKILL)
    wait_until(lambda: Path(f"/proc/{gp}/stat").read_text().split()[2] == "Z")
    assert a[4] == 16
    del a
    gc.collect()
    assert children.named("gp") == []


@linux_only
def test_gp_ends_with_a_run(children):
    a = pari("a(n) = n^2")
    write_bfile(a, n=9000)
    assert children.named("gp") == []


def test_threads_share_a_sequence():
    a = pari("a(n) = n^2")

    def read(n):
        if n % 50 == 0:
            write_bfile(a, f"{n}.txt", n=5)
        return a[n]

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(read, range(1, 500))) == [n * n for n in range(1, 500)]


@linux_only
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_starts_its_own_gp():
    a = pari("a(n) = n^2")
    assert a[2] == 4
    if (pid := os.fork()) == 0:
        try:
            os._exit(a[3])
        finally:
            os._exit(1)
    assert (os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), a[4]) == (9, 16)


@linux_only
def test_another_gp_can_be_named(cli, monkeypatch):
    script("my gp", f'touch used; exec "{shutil.which(os.environ.get("OEISGEN_GP") or "gp")}" "$@"')
    monkeypatch.setenv("OEISGEN_GP", "./my gp")
    assert (cli("terms 'gp:a(n) = n' --n 2").out, Path("used").exists()) == ("1, 2\n", True)


@pytest.mark.parametrize(
    ("named", "words"), [("", "get Debian's pari-gp"), ("absent", "OEISGEN_GP is absent")]
)
def test_without_gp_one_line_says_so(cli, monkeypatch, named, words):
    monkeypatch.setenv("PATH", os.getcwd())
    monkeypatch.setenv("OEISGEN_GP", named)
    status, _, err = cli("b-file 'gp:a(n) = n'")
    assert (status, err.count("\n"), words in err, os.listdir()) == (2, 1, True, [])


@pytest.mark.parametrize("rest", ["", ", &e"])
def test_truncate_rounds_toward_zero(rest):
    assert pari(f"a(n) = truncate((-1)^n * n * sqrt(2){rest})").first(4) == [-1, 2, -4, 5]
