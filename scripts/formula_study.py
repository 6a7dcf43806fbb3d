"""How many formula lines of real entries `check` decides, and why it leaves the others unread.

    python scripts/formula_study.py FOLDER --oeisdata CLONE [--list fails] [--spoil]

FOLDER holds entries as *.seq files, and CLONE those that they refer to. With --spoil, one term of
each entry is changed, to see that the lines which determine it stop holding.
"""

import argparse
import random
import re
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import oeisgen
from oeisgen._checks.report import FormulaResult

VERDICTS = ("holds", "fails", "unread")
REASONS = 20
# These give a(n) for every n, from no other terms of the sequence.
DETERMINING = re.compile(r"(a\(n\) *=|([OE]\.)?[Gg]\.f\.:)(?!.*(\b[aA] ?\(|[<>,]|\b(for|if)\b))")

Line = tuple[str, FormulaResult]  # with its sequence


def lines_of(folder: Path, oeisdata: Path | None, jobs: int) -> tuple[list[Line], list[Line]]:
    """The %F lines, and the names that are formulas."""
    formulas, names = list[Line](), list[Line]()
    for result in oeisgen.check(folder, oeisdata=oeisdata, jobs=jobs).results:
        name = oeisgen.read_entry(result.path)._line("N")
        for each in result.formulas or ():
            (names if each.line == name else formulas).append((result.sequence or "", each))
    return formulas, names


def report_shares(formulas: list[Line], names: list[Line]) -> None:
    for label, lines in ("formula lines", formulas), ("names", names):
        counts = Counter(line.verdict for _, line in lines)
        shares = ", ".join(
            f"{counts[v]} {v} ({counts[v] / max(1, len(lines)):.1%})" for v in VERDICTS
        )
        print(f"{len(lines)} {label}: {shares}")
    unread = [line.reason for _, line in formulas if line.verdict == "unread"]
    print(
        f"decided: {1 - len(unread) / max(1, len(formulas)):.1%}; the commonest reasons for unread:"
    )
    kinds = Counter(re.sub(r"'[^']*'|A?[0-9]+", "_", reason).partition(":")[0] for reason in unread)
    for reason, count in kinds.most_common(REASONS):
        print(f"{count:6}  {reason}")


def report_spoilt(folder: Path, oeisdata: Path | None, jobs: int, before: list[Line]) -> None:
    held = {
        (sequence, line.line)
        for sequence, line in before
        if line.verdict == "holds" and DETERMINING.match(line.text)
    }
    with TemporaryDirectory() as scratch:
        for path in sorted(folder.rglob("*.seq")):
            # Under its own name, it would also be what other entries refer to.
            Path(scratch, f"spoilt-{path.name}").write_text(
                spoilt(path.read_text("utf-8")), "utf-8"
            )
        after, _ = lines_of(Path(scratch), oeisdata, jobs)
    still = [(s, line) for s, line in after if (s, line.line) in held and line.verdict == "holds"]
    print(f"with one term spoilt, {len(still)} of {len(held)} determining lines still hold")
    for sequence, line in still:
        print(f"  {sequence}: {line.text[:80]} ({line.tested} terms)")


def spoilt(text: str) -> str:
    """With 1 added to one of the second to tenth terms."""
    if not (data := re.search(r"^%S \w+ (.*[0-9])", text, re.MULTILINE)):
        return text
    terms = data[1].split(",")
    place = random.Random(data[0]).randrange(min(1, len(terms) - 1), min(10, len(terms)))
    terms[place] = str(int(terms[place]) + 1)
    return text[: data.start(1)] + ",".join(terms) + text[data.end(1) :]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--oeisdata", type=Path)
    parser.add_argument("--jobs", type=int, default=0)
    parser.add_argument("--list", action="append", choices=VERDICTS, default=[])
    parser.add_argument("--spoil", action="store_true")
    options = parser.parse_args()
    formulas, names = lines_of(options.folder, options.oeisdata, options.jobs)
    for sequence, line in (*formulas, *names):
        if line.verdict in options.list:
            print(f"{sequence}:{line.line}: {line.text}\n    {line.verdict}: {line.reason}")
    report_shares(formulas, names)
    if options.spoil:
        report_spoilt(options.folder, options.oeisdata, options.jobs, formulas)


if __name__ == "__main__":
    main()
