"""Install from a wheel and from this repository's git URL, and write b-files away from here."""

import os
import subprocess
import sys
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent


def try_install(requirement: str, folder: Path) -> None:
    venv.create(folder, with_pip=True)
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    for command in (
        [programs / "python", "-m", "pip", "install", "-q", requirement],
        [programs / "python", "-m", "oeisgen", "b-file", "A390860", "--n", "1000"],
        [programs / "oeisgen", "b-file", "a(n) = Sum_{d|n} d", "--n", "1000", "-o", "sigma.txt"],
        [programs / "oeisgen", "verify"],
    ):
        subprocess.run(list(map(str, command)), cwd=folder, check=True, stdout=subprocess.DEVNULL)
    curated = (ROOT / "bfiles" / "b390860.txt").read_bytes().splitlines(keepends=True)
    if (folder / "b390860.txt").read_bytes() != b"".join(curated[:1000]):
        sys.exit(f"installed from {requirement}, the main job wrote other terms")
    sums = [f"{n} {sum(d for d in range(1, n + 1) if n % d == 0)}" for n in range(1, 1001)]
    if (folder / "sigma.txt").read_text().splitlines() != sums:
        sys.exit(f"installed from {requirement}, a formula gave other terms")
    print(f"installed from {requirement}: the main job and a formula's b-file run")


def main() -> None:
    with TemporaryDirectory() as name:
        scratch = Path(name)
        build = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", name, str(ROOT)]
        subprocess.run(build, check=True)
        try_install(str(next(scratch.glob("*.whl"))), scratch / "from-wheel")
        try_install(f"git+{ROOT.as_uri()}", scratch / "from-git")


if __name__ == "__main__":
    main()
