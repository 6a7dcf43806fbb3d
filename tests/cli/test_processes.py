"""What only a real process shows: signals, pipes, terminals and size limits."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and devices")

OLD = b"1 3\n2 4\n"


def start(arguments, prepare=lambda: None, **streams):
    def in_child():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits "ignore"
        prepare()

    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    command = [sys.executable, "-m", "oeisgen", *arguments.split()]
    return subprocess.Popen(command, preexec_fn=in_child, **streams)


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_an_interrupt_is_one_line_and_leaves_the_old_file(number, status):
    Path("b390860.txt").write_bytes(OLD)
    with start("b-file A390860 --n 50000000") as process:
        while process.poll() is None and not any(
            p.stat().st_size for p in Path().glob("*/*/terms")
        ):
            time.sleep(0.01)
        process.send_signal(number)
        out, err = process.communicate()
    assert (out, err.count(b"\n"), err[:20]) == (b"", 1, b"oeisgen: interrupted")
    assert (process.returncode, folder()) == (status, {"b390860.txt": OLD})


def test_running_out_of_room_midway(root):
    import resource

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    Path("b390860.txt").write_bytes(OLD)
    with start("b-file A390860", limit_files) as process:
        _, err = process.communicate()
    assert err.startswith(b"oeisgen: error: cannot write b390860.txt: File too large")
    assert (process.returncode, folder()) == (2, {"b390860.txt": OLD})
    with start("b-file A390860") as process:
        assert process.communicate()[1].startswith(b"Resuming: the work up to n = ")
    assert folder() == {"b390860.txt": (root / "bfiles" / "b390860.txt").read_bytes()}


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", ["b-file A390860 --n 9 -o -", "terms A390860", "list"])
def test_a_full_standard_output(arguments):
    with open("/dev/full", "wb") as full, start(arguments, stdout=full) as process:
        _, err = process.communicate()
    assert err == b"oeisgen: error: cannot write standard output: No space left on device\n"
    assert process.returncode == 2


@pytest.mark.parametrize(
    "arguments", ["b-file A357913 --n 10^7 -o -", "terms A390860", "verify A167179"]
)
def test_a_closed_pipe_is_silent(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    with start(arguments, stdout=writing) as process:
        os.close(writing)
        assert process.communicate() == (None, b"")
    assert process.returncode == 0


def test_a_named_pipe_is_written_through_and_not_replaced():
    os.mkfifo("pipe")
    with start("b-file A390860 --n 2 -o pipe") as process:
        assert Path("pipe").read_bytes() == OLD
        process.communicate()
    assert (process.returncode, Path("pipe").is_fifo()) == (0, True)


def test_progress_shows_on_a_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    terminal, device = os.openpty()
    seen = b""
    with start("b-file A390860 --n 50000000", stderr=device) as process:
        os.close(device)
        with suppress(OSError):
            while b"%" not in seen and (more := os.read(terminal, 4096)):
                seen += more
        process.kill()
    os.close(terminal)
    assert b"A390860" in seen
    assert b"%" in seen


@pytest.mark.parametrize(("arguments", "status"), [("A365443 --n 99 --max-digits 5", 1), ("A1", 2)])
def test_a_closed_pipe_does_not_hide_a_failure(arguments, status):
    reading, writing = os.pipe()
    os.close(reading)
    with start(f"b-file {arguments}", stdout=writing, stderr=writing) as process:
        os.close(writing)
    assert process.returncode == status


@pytest.mark.parametrize("descriptor", [1, 2])
def test_a_file_is_written_with_a_standard_stream_closed(descriptor):
    with start("b-file A390860 --n 2", lambda: os.close(descriptor)) as process:
        process.communicate()
    assert (process.returncode, folder()) == (0, {"b390860.txt": OLD})


def test_dev_stdout_does_not_replace_the_file_behind_it():
    Path("log").write_bytes(b"precious\n")
    with open("log", "ab") as log, start("b-file A390860 --n 2 -o /dev/stdout", stdout=log) as job:
        job.communicate()
    assert folder() == {"log": b"precious\n" + OLD}


@pytest.mark.parametrize(("output", "named"), [("out.txt", "out.txt"), ("-", "the output")])
def test_convert_names_a_scratch_file_without_room(output, named, monkeypatch, tmp_path):
    import resource

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    monkeypatch.setenv("TMPDIR", str(tmp_path))
    Path("in.txt").write_text("".join(f"{n} {n}\n" for n in range(5000)))
    with start(f"convert in.txt -o {output}", limit_files) as process:
        out, err = process.communicate()
    assert f"cannot write a temporary copy of {named} in {tmp_path}: File too" in err.decode()
    assert (process.returncode, out, os.listdir()) == (2, b"", ["in.txt"])
