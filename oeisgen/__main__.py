"""The entry point of `oeisgen` and `python -m oeisgen`."""

import gc
import os
import sys


def main() -> None:
    # Our matrices are small: BLAS threads would only slow the start and compete for the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.stdout:  # for the help: under PYTHONUNBUFFERED, a short write would pass unnoticed
        sys.stdout = os.fdopen(1, "w", encoding=sys.stdout.encoding, closefd=False)
    gc.set_threshold(100_000)  # or collecting would take a tenth of a short command
    try:
        from oeisgen._cli.app import run
        from oeisgen._sequence.ambient import ambients

        status = run(sys.argv[1:], ends_process=True)
        if not ambients:  # no file of the user's was run, so nothing waits to be finalized
            gc.freeze()  # which spares the exit a search of all that the libraries have made
    except KeyboardInterrupt:  # so early that the command line could not yet handle it
        print("oeisgen: interrupted", file=sys.stderr)
        status = 130
    sys.exit(status)


if __name__ == "__main__":
    main()
