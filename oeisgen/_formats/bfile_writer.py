"""The strict form of a b-file: its name, its lines, and its link in an entry."""

from html import escape

from oeisgen._errors import UsageError
from oeisgen._formats.names import is_a_number
from oeisgen._integers import to_decimal, to_decimals

DIGIT_LIMIT = 1000  # per term; a soft limit of the OEIS
UPLOAD_LIMIT = 10**7  # bytes, roughly


def file_name(sequence: str) -> str:
    return f"b{sequence[1:]}.txt" if is_a_number(sequence) else f"b_{sequence}.txt"


def data_lines(first: int, terms: list[int]) -> bytes:
    lines = [f"{n} {term}\n" for n, term in enumerate(to_decimals(terms), first)]
    return "".join(lines).encode("ascii")


def comment_lines(text: str) -> list[str]:
    """A user's text as comments, so that no line break in it can begin a data line."""
    lines = [
        f"# {line.removeprefix('#').strip()}".rstrip() for line in text.expandtabs().splitlines()
    ]
    if not all(line.isprintable() for line in lines):
        raise UsageError(f"a comment cannot hold control characters: {text!r}")
    return lines


def link_line(
    sequence: str,
    first: int,
    last: int,
    *,
    rows: tuple[str, int] | None = None,
    complete: bool = False,
    author: str | None = None,
    earlier: str | None = None,
) -> str:
    """The link to a b-file; `rows` is ("row" or "antidiagonal", the last) if it ends on one."""
    if rows:
        text = f"{rows[0].capitalize()}s n = {first}..{rows[1]}, flattened"
    else:
        text = f"Table of n, a(n) for n = {first}..{to_decimal(last)}"
    folder = f"/{sequence}/" if is_a_number(sequence) else ""
    link = f'<a href="{escape(folder + file_name(sequence))}">{text}</a>'
    credit = f"{escape(author, quote=False)}, " if author else ""
    remarks = ["complete sequence"] * complete + ([escape(earlier, quote=False)] if earlier else [])
    return credit + link + "".join(f" ({remark})" for remark in remarks)
