"""How many entries' programs agree with their DATA, under `check --run-programs`.

    python scripts/program_study.py FOLDER [--language PARI] [--time-limit 5] [--list differs]

FOLDER holds entries as *.seq files. Their programs are other people's code, and the check is no
sandbox, so an entry is left out if a program in it seems to reach outside the calculation.
"""

import argparse
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import oeisgen
from oeisgen._checks.report import ProgramResult
from oeisgen._formats.entry_programs import programs_in

VERDICTS = ("agrees", "differs", "failed", "not-run")
REACHES_OUTSIDE = {
    "PARI": r"\b(system|extern(str)?|install|read(vec|str)?|write[a-z1]*|file[a-z]+|getenv"
    r"|plot[a-z]*|psploth\w*|default *\( *\"?(log|path|help|pretty)\w*)\s*[(,]|^\s*\\[rwl]",
    "Python": r"\b(open|exec|eval|compile|__import__|os|subprocess|socket|shutil|pathlib|urllib"
    r"|requests|http|ctypes|pickle|multiprocessing|turtle|tkinter|matplotlib|PIL|webbrowser)\b",
}


def is_harmless(entry: oeisgen.Entry) -> bool:
    return not any(
        re.search(REACHES_OUTSIDE[each.language], each.text, re.MULTILINE)
        for each in programs_in(entry)
        if each.language in REACHES_OUTSIDE
    )


def results_of(language: str, seconds: float, path: Path) -> list[ProgramResult]:
    report = oeisgen.check(path, run_programs=True, time_limit=seconds)
    programs = [each for result in report.results for each in result.programs or ()]
    return [each for each in programs if each.language == language]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--language", choices=REACHES_OUTSIDE, default="PARI")
    parser.add_argument("--time-limit", type=float, default=5, help="seconds for each entry")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--list", action="append", choices=VERDICTS, default=[])
    options = parser.parse_args()
    entries = {path: oeisgen.read_entry(path) for path in sorted(options.folder.rglob("*.seq"))}
    having = [
        path
        for path, entry in entries.items()
        if any(each.language == options.language for each in programs_in(entry))
    ]
    paths = [path for path in having if is_harmless(entries[path])]
    by_entry, by_program = Counter[str](), Counter[str]()
    with ThreadPoolExecutor(options.jobs) as pool:
        outcomes = pool.map(partial(results_of, options.language, options.time_limit), paths)
        for path, results in zip(paths, outcomes, strict=True):
            by_entry.update({result.verdict for result in results})
            by_program.update(result.verdict for result in results)
            for line, _, verdict, tested, reason in results:
                if verdict in options.list:
                    print(f"{path.name}:{line}: {verdict}, {tested} tested: {reason}", flush=True)
    left_out = len(having) - len(paths)
    print(f"{len(having)} of {len(entries)} entries have {options.language}; {left_out} left out")
    for verdict in VERDICTS:
        share = by_entry[verdict] / max(1, len(having))
        print(
            f"{verdict}: {by_program[verdict]} programs in {by_entry[verdict]} entries, {share:.1%}"
        )


if __name__ == "__main__":
    main()
