"""Whether `entry --edit` leaves real entries as sound as it finds them: docs/performance.md.

    python scripts/edit_study.py FOLDER --oeisdata CLONE [--jobs 2]

FOLDER holds entries as *.seq files, and CLONE those that they refer to. Each entry is edited with
its own DATA as the sequence, which leaves nothing to add, and must keep every byte. Then it is
edited with the line that defines it, whole and with half its DATA: `check` must find nothing new.
"""

import argparse
import sys
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import oeisgen
from oeisgen._deadline import breaking_off_terms
from oeisgen._entry.edit_data import set_data
from oeisgen._entry.lines import Lines

FAULTS = ("bytes changed", "new finding", "crashed")

Outcome = tuple[str, str]  # a verdict, and what bears it out


def halved(entry: oeisgen.Entry) -> oeisgen.Entry:
    lines = Lines(entry)
    set_data(lines, entry.terms[: max(4, len(entry.terms) // 2)])
    return lines.entry


def findings_of(entry: oeisgen.Entry, path: Path, oeisdata: Path | None) -> Counter[str]:
    path.write_bytes(str(entry).encode())
    return Counter(each.code for each in oeisgen.check(path, oeisdata=oeisdata).findings)


def outcomes_of(path: Path, oeisdata: Path | None, seconds: float) -> list[Outcome]:
    original, entry = path.read_bytes(), oeisgen.read_entry(path)
    edit = partial(oeisgen.make_entry, edit=True, author="Your Name", oeisdata=oeisdata)
    (copy := Path(path.name)).write_bytes(original)
    outcomes = []
    if entry.terms:
        listed = oeisgen.define(entry.terms, name=entry.sequence, offset=entry.offset)
        is_same = edit(listed).to_text().encode() == original
        outcomes.append(("same bytes" if is_same else "bytes changed", ""))
    before: Counter[str] = Counter()
    for kind, start in {"whole": entry, "halved": halved(entry)}.items():
        copy.write_bytes(str(start).encode())
        try:
            edited = edit(start, time_limit=seconds)
        except oeisgen.OeisgenError as error:
            outcomes.append(("refused", f"{kind}: {error}"))
            continue
        if edited == start:
            outcomes.append((f"{kind}, with nothing to add", ""))
            continue
        for each in entry, start:
            before |= findings_of(each, copy, oeisdata)
        new = findings_of(edited, copy, oeisdata) - before
        outcomes.append(("new finding" if new else f"{kind}, and extended", " ".join(new)))
    return outcomes


def study(path: Path, oeisdata: Path | None, seconds: float) -> list[Outcome]:
    warnings.simplefilter("ignore")
    with TemporaryDirectory() as scratch, chdir(scratch), breaking_off_terms():
        try:
            return outcomes_of(path, oeisdata, seconds)
        except Exception as error:
            return [("crashed", repr(error))]


def main() -> int:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("--oeisdata", type=lambda text: Path(text).resolve())
    parser.add_argument("--seconds", type=float, default=2, help="for the terms of one entry")
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    paths, counts = sorted(arguments.folder.rglob("*.seq")), Counter[str]()
    of_one = partial(study, oeisdata=arguments.oeisdata, seconds=arguments.seconds)
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for path, outcomes in zip(paths, pool.map(of_one, paths, chunksize=4), strict=True):
            for verdict, detail in outcomes:
                counts[verdict] += 1
                if verdict in (*FAULTS, "refused"):
                    print(f"{path.stem} {verdict}: {detail}", flush=True)
    for verdict, count in counts.most_common():
        print(f"{count:6} {verdict}")
    return int(any(counts[each] for each in FAULTS))


if __name__ == "__main__":
    sys.exit(main())
