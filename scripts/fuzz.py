"""Coverage-guided fuzzing of oeisgen's readers. Needs the extra `fuzz`.

Arguments go to libFuzzer, as in: python scripts/fuzz.py -max_total_time=300
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["oeisgen"]):
    from reader_laws import SEEDS, check_laws

DEFAULTS = ["-max_total_time=60", "-timeout=10", "-rss_limit_mb=1000", "-max_len=4096"]


def main() -> None:
    # Regular expressions hide their branches from coverage, so their words come as a dictionary.
    words = {word for seed in SEEDS for word in seed.split() if len(word) < 20}
    with TemporaryDirectory() as name:
        scratch = Path(name)
        corpus, dictionary = scratch / "corpus", scratch / "words"
        corpus.mkdir()
        for number, seed in enumerate(SEEDS):
            (corpus / str(number)).write_bytes(seed)
        escaped = ("".join(f"\\x{byte:02x}" for byte in word) for word in sorted(words))
        dictionary.write_text("".join(f'"{word}"\n' for word in escaped))
        arguments = [sys.argv[0], *DEFAULTS, f"-dict={dictionary}", str(corpus), *sys.argv[1:]]
        atheris.Setup(arguments, lambda data: check_laws(data, scratch))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
