import re
import shutil
import subprocess
import sys
from pathlib import Path

LAYERS = [
    {
        "_balls",
        "_deadline",
        "_errors",
        "_findings",
        "_integers",
        "_output",
        "_packed",
        "_user_code",
    },
    {"_numbers"},
    {"_sequence", "models"},
    {"_catalog", "_formats"},
    {"_computing", "_formulas", "_guessing", "_remote"},
    {"_checkpoint"},
    {"_driver", "_checks", "_explore"},
    {"_cli", "_pytest_plugin"},
]


def test_imports_run_only_downward(root):
    level = {name: height for height, layer in enumerate(LAYERS) for name in layer}
    for path in (root / "oeisgen").rglob("*.py"):
        part = path.relative_to(root / "oeisgen").parts[0].removesuffix(".py")
        if not part.startswith("__"):
            used = set(re.findall(r"from oeisgen\.(\w+)", path.read_text("utf-8"))) - {part}
            upward = {name for name in used if level[name] >= max(1, level[part])}
            assert (path.name, upward) == (path.name, set())


def test_the_check_of_the_curated_b_files_notices_one_digit(root):
    command = [sys.executable, root / "scripts" / "build_bfiles.py", "--check", "copy"]
    shutil.copytree(root / "bfiles", "copy")
    assert all(path.stat().st_size < 1_500_000 for path in Path("copy").iterdir())
    altered = Path("copy/b390860.txt")
    altered.write_bytes(altered.read_bytes().replace(b"\n9000 7", b"\n9000 8"))
    outcome = subprocess.run(command, capture_output=True, text=True)
    assert (outcome.returncode, outcome.stdout) == (1, "b390860.txt differs from a fresh build\n")
