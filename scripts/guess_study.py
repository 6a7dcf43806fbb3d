"""How often `guess` is fooled: the figures in docs/performance.md.

With no argument it tries random terms. Given a folder of b-files, it guesses from the first terms
of each, and asks whether the rest of the file bears the guess out.
"""

import random
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

from oeisgen import BFile, DefinitionError, FormatError, Guess, guess, read_bfile, verify

TRIALS = 10_000
LENGTHS = (10, 20, 40)
PREFIXES = (20, 40, 100)
CHECKED = 1000  # terms of a file

rng = random.Random(1)
MODELS: dict[str, Callable[[int], list[int]]] = {
    "0 to 10^6": lambda size: [rng.randint(0, 10**6) for _ in range(size)],
    "0 to 9": lambda size: [rng.randint(0, 9) for _ in range(size)],
    "0 or 1": lambda size: [rng.randint(0, 1) for _ in range(size)],
    "steps of 1 to 3": lambda size: list(accumulate(rng.randint(1, 3) for _ in range(size))),
    "2^n plus 0 or 1": lambda size: [2**n + rng.randint(0, 1) for n in range(size)],
    "1 with chance 1/5": lambda size: [int(rng.random() < 0.2) for _ in range(size)],
}


def study_random_terms() -> None:
    print(f"Guesses in {TRIALS} trials, by number of terms: {LENGTHS}")
    for name, draw in MODELS.items():
        print(name, [sum(bool(guess(draw(size))) for _ in range(TRIALS)) for size in LENGTHS])


def study_bfiles(folder: Path) -> None:
    files: dict[tuple[int, ...], tuple[Path, BFile]] = {}  # without copies
    for path in sorted(folder.rglob("*.txt")):
        with suppress(FormatError):
            whole = read_bfile(path)
            if len(whole.terms) >= 2 * max(PREFIXES):
                cut = BFile(whole.offset, whole.terms[:CHECKED], [])
                files[tuple(cut.terms[: max(PREFIXES)])] = path, cut
    for size in PREFIXES:
        outcomes: Counter[str] = Counter()
        for path, bfile in files.values():
            guesses = guess(bfile, count=size)
            wrong = [each.formula for each in guesses if not is_borne_out(each, bfile)]
            outcomes["refuted" if wrong else "borne out" if guesses else "nothing found"] += 1
            for formula in wrong:
                print(f"  {path.name}: {formula}")
        print(f"From {size} terms of {len(files)} files: {dict(outcomes)}")


def is_borne_out(found: Guess, bfile: BFile) -> bool:
    """`verify` may stop short in a long series, so the guess is continued to the end as well."""
    try:
        continued = found.sequence.first(len(bfile.terms))
    except DefinitionError:
        return False
    texts = filter(None, [found.formula, found.closed_form])
    return continued == bfile.terms and all(verify(bfile, formula=text).ok for text in texts)


if __name__ == "__main__":
    if sys.argv[1:]:
        study_bfiles(Path(sys.argv[1]))
    else:
        study_random_terms()
