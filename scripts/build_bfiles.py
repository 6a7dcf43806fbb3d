"""Rebuild the curated b-files in bfiles/; with --check, compare them instead."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from oeisgen import write_bfile

BFILES = Path(__file__).resolve().parent.parent / "bfiles"


def build(folder: Path) -> None:
    for name in ("A390860", "A366451", "A357913"):
        write_bfile(name, folder, n=10_000, force=True)
    for name in ("A365443", "A371949"):
        write_bfile(name, folder, rows=100, force=True)


def contents(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.glob("b*.txt")}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; exit 1 if stale")
    parser.add_argument("folder", nargs="?", type=Path, default=BFILES)
    arguments = parser.parse_args()
    if not arguments.check:
        build(arguments.folder)
        return 0
    with TemporaryDirectory() as scratch:
        build(Path(scratch))
        fresh, stored = contents(Path(scratch)), contents(arguments.folder)
    stale = sorted(name for name in fresh | stored if fresh.get(name) != stored.get(name))
    for name in stale:
        print(f"{name} differs from a fresh build")
    if not stale:
        print(f"{len(fresh)} b-files equal a fresh build")
    return 1 if stale else 0


if __name__ == "__main__":
    sys.exit(main())
