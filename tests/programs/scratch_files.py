"""Small files for a test's folder."""

from pathlib import Path
from textwrap import dedent

SQUARES = [0, 1, 4, 9, 16, 25]


def write(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
    return path.as_posix()


def write_entry(path, terms, offset, title="Invented.", number="A999001"):
    fields = {"I": "", "S": ",".join(map(str, terms)), "N": title, "K": "nonn", "O": f"{offset},1"}
    return write(path, "".join(f"%{tag} {number} {text}\n" for tag, text in fields.items()))


def write_terms(path, terms, offset):
    return write(path, "".join(f"{n} {term}\n" for n, term in enumerate(terms, offset)))


def pairs_in(text):
    return [tuple(map(int, line.split())) for line in text.splitlines()]


def terms_of(outcome):
    assert outcome.status == 0, outcome.err
    return [int(word) for word in outcome.out.replace(",", " ").split()]
