"""Install from a wheel and from this repository's git URL, and run the main job away from here."""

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
        [programs / "oeisgen", "verify"],
    ):
        subprocess.run(list(map(str, command)), cwd=folder, check=True, stdout=subprocess.DEVNULL)
    curated = (ROOT / "bfiles" / "b390860.txt").read_bytes().splitlines(keepends=True)
    if (folder / "b390860.txt").read_bytes() != b"".join(curated[:1000]):
        sys.exit(f"installed from {requirement}, the main job wrote other terms")
    print(f"installed from {requirement}: the main job runs")


def main() -> None:
    with TemporaryDirectory() as name:
        scratch = Path(name)
        build = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", name, str(ROOT)]
        subprocess.run(build, check=True)
        try_install(str(next(scratch.glob("*.whl"))), scratch / "from-wheel")
        try_install(f"git+{ROOT.as_uri()}", scratch / "from-git")


if __name__ == "__main__":
    main()
