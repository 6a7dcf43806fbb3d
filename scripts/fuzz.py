"""Coverage-guided fuzzing of oeisgen's readers, or of its formulas. Needs the extra `fuzz`.

The first argument may be `readers`, which is the default, or `formulas`. The others go to
libFuzzer, as in: python scripts/fuzz.py formulas -max_total_time=300
"""

import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["oeisgen"]):
    import formula_laws
    import reader_laws

    import_module("oeisgen._checks.formulas.lines")  # which `check` would load too late for this

TARGETS = {"readers": reader_laws, "formulas": formula_laws}
SECONDS = {reader_laws: 10, formula_laws: 60}  # for one input
DEFAULTS = ["-max_total_time=60", "-rss_limit_mb=1000", "-max_len=4096"]


def main() -> None:
    options = sys.argv[1:]
    laws = TARGETS[options.pop(0)] if options and options[0] in TARGETS else reader_laws
    # Regular expressions hide their branches from coverage, so their words come as a dictionary.
    words = {word for seed in laws.SEEDS for word in seed.split() if len(word) < 20}
    with TemporaryDirectory() as name:
        scratch = Path(name)
        corpus, dictionary = scratch / "corpus", scratch / "words"
        corpus.mkdir()
        for number, seed in enumerate(laws.SEEDS):
            (corpus / str(number)).write_bytes(seed)
        escaped = ("".join(f"\\x{byte:02x}" for byte in word) for word in sorted(words))
        dictionary.write_text("".join(f'"{word}"\n' for word in escaped))
        defaults = [*DEFAULTS, f"-timeout={SECONDS[laws]}", f"-dict={dictionary}"]
        arguments = [sys.argv[0], *defaults, str(corpus), *options]
        atheris.Setup(arguments, lambda data: laws.check_laws(data, scratch))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
