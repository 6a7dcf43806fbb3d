import shutil
import subprocess
import sys
from pathlib import Path


def test_the_check_of_the_curated_b_files_notices_one_digit(root):
    command = [sys.executable, root / "scripts" / "build_bfiles.py", "--check", "copy"]
    shutil.copytree(root / "bfiles", "copy")
    assert all(path.stat().st_size < 1_500_000 for path in Path("copy").iterdir())
    altered = Path("copy/b390860.txt")
    altered.write_bytes(altered.read_bytes().replace(b"\n9000 7", b"\n9000 8"))
    outcome = subprocess.run(command, capture_output=True, text=True)
    assert (outcome.returncode, outcome.stdout) == (1, "b390860.txt differs from a fresh build\n")
