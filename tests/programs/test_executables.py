"""`exec:` and `command`: what a program may print, and how it may fail."""

import os
import sys
import time
from contextlib import nullcontext
from pathlib import Path

import pytest

from oeisgen import HookError, command, write_bfile
from oeisgen._deadline import until
from oeisgen._errors import NoSuchTermError, PathError, UsageError
from oeisgen._runs import crew, pools, workers
from programs.processes import children, linux_only, script, terms_in

__all__ = ["children"]

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the programs are shell scripts")

RANGES = "'exec:./p {start} {stop}'"
SQUARE = "echo $n $((n * n))"


def by_ranges(line, name="p", after=""):
    script(name, f"n=$1; while [ $n -lt $2 ]; do {line}; n=$((n + 1)); done; {after}")


def squares(last):
    return [n * n for n in range(1, last + 1)]


@pytest.mark.parametrize(
    "line",
    [
        SQUARE,
        "echo $((n * n))",
        r"printf '%d %d\r\n' $n $((n * n))",
        r"printf '# a comment\n\n  %d\t%d \n' $n $((n * n))",
    ],
)
def test_the_forms_of_a_line(line):
    by_ranges(line)
    a = command("./p {start} {stop}", offset=-2)
    assert (a[-2:200], a[10**6]) == ([n * n for n in range(-2, 200)], 10**12)


def test_a_stream_takes_its_offset_from_its_indices():
    script("p", f"for n in 3 4 5; do {SQUARE}; done")
    a = command(["./p"])
    assert (a.offset, a.first(3)) == (3, [9, 16, 25])
    with pytest.raises(NoSuchTermError, match="gives no more terms"):
        a[6]


@linux_only
def test_an_endless_stream_ends_with_the_run(cli, children):
    script("p", f"n=1; while :; do {SQUARE}; n=$((n + 1)); done")
    assert cli("b-file exec:./p --n 500 -o b.txt").status == 0
    assert (terms_in("b.txt"), children.named("p")) == (squares(500), [])


def test_a_stream_need_not_flush_its_lines(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    program = "import time; print(0, 7); print(1, '1' + '0' * 9000); time.sleep(600)"
    assert command([sys.executable, "-Sc", program])[0:2] == [7, 10**9000]


def test_a_stream_that_fails_gives_only_its_whole_lines(cli):
    script("p", "seq 5000; printf 50; echo why >&2; exit 2")
    assert command("./p")[5000] == 5000
    status, _, err = cli("b-file exec:./p --n 5001")
    assert (status, "exited with status 2; its standard error ends: why" in err) == (1, True)


def test_a_term_may_have_any_length():
    script("p", r"printf '1%05000d\n' 0")
    assert command("./p {start} {stop}")[1] == 10**5000


def test_a_filter_prints_its_hits(cli):
    by_ranges("[ $((n % 10)) != 3 ] || echo $n")
    assert cli(f"terms {RANGES} --shape filter --n 3").out == "3, 13, 23\n"
    assert cli(f"terms {RANGES} --shape filter --among A000040 --n 4").out == "3, 13, 23, 43\n"
    _, out, err = cli(f"terms {RANGES} --shape filter --start 10 --search-to 42")
    assert (out, "a(4) > 42" in err) == ("13, 23, 33\n", True)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("echo $2", "printed 2, which is not among k = 1..1"),
        ("echo $n; echo $n", "1 after 1; the terms must increase"),
    ],
)
def test_a_filter_keeps_to_its_range(line, words):
    by_ranges(line)
    with pytest.raises(HookError, match=words):
        command("./p {start} {stop}", shape="filter").first(3)


@pytest.mark.parametrize(
    ("mishap", "words"),
    [
        ("exit 3", "exited with status 3"),
        ("kill -s KILL $$", "was killed by signal 9"),
        ("n=$((n + 1))", "printed the index 15 where a(14) was due"),
        ("echo oops", "printed 'oops' where a(14) was due; a line must hold a term"),
        ("echo 14 1.5", "printed '14 1.5' where a(14) was due"),
        ("echo 196", "printed '196' where an index and a term was due"),
        ("printf '14 19'; exit 0", "with no line feed"),
        ("printf '14 19'; exit 1", "exited with status 1"),
        ("exit 0", "if it is a search, give --shape filter"),
    ],
)
def test_a_failure_is_named_and_only_finished_ranges_stay(cli, mishap, words):
    trouble = f"echo last words >&2; {mishap}"
    by_ranges(f"if [ $n = 14 ] && [ ! -e mended ]; then {trouble}; fi; echo $n >> seen; {SQUARE}")
    status, _, err = cli(f"b-file {RANGES} --n 18 -o b.txt")
    assert (status, Path("b.txt").exists()) == (1, False)
    start = int(err.partition("`./p ")[2].split()[0])
    assert words in err
    assert "its standard error ends: last words" in err
    assert f"the work up to n = {start - 1} is saved" in err
    Path("mended").touch()
    Path("seen").unlink()
    assert cli(f"b-file {RANGES} --n 18 -o b.txt").status == 0
    assert terms_in("b.txt") == squares(18)
    assert start - 1 <= min(map(int, Path("seen").read_text().split())) <= start


def test_a_range_counts_only_with_status_0_and_no_surplus():
    by_ranges(SQUARE, after="exit 1")
    with pytest.raises(HookError, match="exited with status 1"):
        command("./p {start} {stop}")[1]
    script("q", "seq $1 $2")
    with pytest.raises(HookError, match=r"went on past a\(1\); \{stop\} is not in the range"):
        command("./q {start} {stop}")[1]


def test_only_the_end_of_a_huge_standard_error_is_kept():
    script("p", r"seq 300000 >&2; printf '\033[31mthe end\377' >&2; exit 1")
    with pytest.raises(HookError, match=r"300000 \| .*the end") as caught:
        command("./p {start} {stop}")[1]
    assert len(message := str(caught.value)) < 700
    assert message.isprintable()


@linux_only
@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_hang_ends_at_the_time_limit(cli, children, monkeypatch, jobs):
    """The time runs out once it hangs, or soon after a single worker has proved ready."""
    send = crew.WorkerCrew._send

    def send_with_little_time(self, loop):
        loop.demand.deadline = min(loop.demand.deadline, time.monotonic() + 0.6)
        send(self, loop)

    monkeypatch.setattr(crew.WorkerCrew, "_send", send_with_little_time)
    monkeypatch.setattr(workers, "local_pool", lambda size: pools.local_pool(1))
    by_ranges(f"[ $n != 4 ] || {{ echo stuck >&2; touch stuck; sleep 600; }}; {SQUARE}")
    with until(Path("stuck").exists) if jobs == 1 else nullcontext():
        _, _, err = cli(f"b-file {RANGES} --n 9 -o b.txt --time-limit 20 -j {jobs}")
    assert "was stopped; its standard error ends: stuck" in err
    assert terms_in("b.txt") == squares(3)
    children.wait_for_none("sleep")


@linux_only
def test_a_process_that_is_left_behind_is_ended(children):
    by_ranges(SQUARE, after="sleep 600 &")
    assert command("./p {start} {stop}")[7] == 49
    children.wait_for_none("sleep")


@linux_only
def test_a_search_is_not_over_while_a_process_may_print_more(children, monkeypatch):
    monkeypatch.setattr("oeisgen._programs.child._LINGERING_POLLS", 2)
    script("p", "(sleep 600; echo $1) &")
    with pytest.raises(HookError, match="ended before a process that it started"):
        command("./p {start} {stop}", shape="filter").first(1)
    children.wait_for_none("sleep")


@pytest.mark.parametrize(
    "line",
    [
        "./k=1 {start} {stop}",
        "sh k=1 {start} {stop}",
        'sh -c "sh ./k=1 {start} {stop} 2>> log"',
    ],
)
def test_a_changed_program_is_never_resumed(cli, line):
    by_ranges(f"[ $n != 9 ] || exit 1; echo . >&2; {SQUARE}", "k=1")
    assert "is saved" in cli(f"b-file 'exec:{line}' --n 20 -o b.txt").err
    assert "Resuming" in cli(f"b-file 'exec:{line}' --n 20 -o b.txt").err
    by_ranges("echo $n", "k=1")
    assert "Not resuming" in cli(f"b-file 'exec:{line}' --n 20 -o b.txt").err
    assert terms_in("b.txt") == list(range(1, 21))


def test_a_module_that_python_runs_is_part_of_the_program():
    Path("search.py").write_text("print(1)")
    a = command([sys.executable, "-SBm", "search", "{start}", "{stop}"])
    assert a[1] == 1
    Path("search.py").write_text("print(22)")
    with pytest.raises(HookError, match="search has changed"):
        a[1]


def test_a_range_during_which_the_program_changed_does_not_count():
    by_ranges(SQUARE, after="echo '#' >> p")
    with pytest.raises(HookError, match=r"\./p has changed"):
        command("./p {start} {stop}")[1]


def test_paths_are_those_of_the_folder_in_which_it_was_made(monkeypatch):
    by_ranges("echo $(($(cat 'my factor') * n))", "my programs/p q")
    Path("my programs/my factor").write_text("7")
    a = command(["./p q", "{start}", "{stop}"], cwd="my programs")
    monkeypatch.chdir("/")
    assert a.first(3) == [7, 14, 21]


def test_no_shell_is_used():
    script("p", 'echo ${#1}; echo "$#"')
    assert command("./p '$HOME; *' > out").first(2) == [8, 3]


def test_what_cannot_be_run():
    Path("plain").write_text("echo 1\n")
    with pytest.raises(PathError, match="not executable; see chmod"):
        command("./plain")
    Path("plain").chmod(0o755)
    with pytest.raises(PathError, match=r"not on the PATH; write \./plain"):
        command("plain")
    with pytest.raises(HookError, match="a script must begin with a line such as #!"):
        write_bfile(command("./plain"), n=1)
    with pytest.raises(PathError, match="no such program"):
        command("./absent")
    for line, words in [("", "is empty"), ("sh {start}", "or neither"), ("sh 'x", "be split")]:
        with pytest.raises(UsageError, match=words):
            command(line)
