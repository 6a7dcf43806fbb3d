"""How many real entries get the last third of their DATA back from their own text.

    python scripts/entry_study.py FOLDER --oeisdata CLONE [--list refused]

FOLDER holds entries as *.seq files, and CLONE those that they refer to. Each entry is cut short
and given to `define`. Every entry that comes back wrong is listed, with the line that was chosen.
"""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import oeisgen
from oeisgen._deadline import TimeUp, breaking_off_terms, cut_off
from oeisgen._formats.entry import DATA_TAGS, SIGNED_DATA_TAGS, Entry, Field
from oeisgen._numbers.integers import brief, to_decimals
from oeisgen._sequence.hooks import definition_of

VERDICTS = ("right", "wrong", "slow", "failed", "refused", "crashed")


class Outcome(NamedTuple):
    sequence: str
    verdict: str
    detail: str
    seconds: float


def cut_short(entry: Entry) -> Entry:
    kept = entry.terms[: len(entry.terms) - max(1, len(entry.terms) // 3)]
    others = [each for each in entry._fields if each.tag not in DATA_TAGS + SIGNED_DATA_TAGS]
    return replace(entry, _fields=(Field("S", ",".join(to_decimals(kept))), *others))


def verdict_on(entry: Entry, oeisdata: Path | None, seconds: float) -> tuple[str, str]:
    try:
        sequence = oeisgen.define(cut_short(entry), oeisdata=oeisdata)
    except oeisgen.OeisgenError as error:
        return "refused", str(error)
    line = " ".join(definition_of(sequence).description.notices)
    try:
        with cut_off(monotonic() + seconds):
            terms = sequence.first(len(entry.terms))
    except TimeUp:
        return "slow", line
    except oeisgen.OeisgenError as error:
        return "failed", f"{error}; {line}"
    for n, (term, listed) in enumerate(zip(terms, entry.terms, strict=False), sequence.offset):
        if term != listed:
            return "wrong", f"a({n}) = {brief(term)}, but DATA has {brief(listed)}; {line}"
    return "right" if len(terms) == len(entry.terms) else "failed", line


def outcome_of(path: Path, oeisdata: Path | None, seconds: float) -> Outcome:
    entry, began = oeisgen.read_entry(path), monotonic()
    try:
        with breaking_off_terms():
            verdict, detail = verdict_on(entry, oeisdata, seconds)
    except Exception as error:
        verdict, detail = "crashed", repr(error)
    return Outcome(entry.sequence, verdict, detail, monotonic() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--oeisdata", type=Path)
    parser.add_argument("--seconds", type=float, default=10, help="for the terms of one entry")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--list", nargs="*", choices=VERDICTS, default=["wrong", "crashed"])
    arguments = parser.parse_args()
    paths, counts = sorted(arguments.folder.rglob("*.seq")), Counter[str]()
    study = partial(outcome_of, oeisdata=arguments.oeisdata, seconds=arguments.seconds)
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for each in pool.map(study, paths, chunksize=4):
            counts[each.verdict] += 1
            if each.verdict in arguments.list:
                print(
                    f"{each.sequence} {each.verdict} {each.seconds:.1f} s: {each.detail}",
                    flush=True,
                )
    for verdict in VERDICTS:
        print(f"{counts[verdict]:6} {verdict} ({counts[verdict] / max(1, len(paths)):.1%})")


if __name__ == "__main__":
    main()
