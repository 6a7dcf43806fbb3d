import os
import re

import click

from oeisgen._bfile.convert import Conversion
from oeisgen._bfile.write import destination
from oeisgen._checks.check import sequence_name
from oeisgen._checks.evidence import CheckOptions, Evidence
from oeisgen._cli.options import integer_option
from oeisgen._cli.printing import tell
from oeisgen._errors import UsageError
from oeisgen._formats.names import sequence_of_file
from oeisgen._formats.text import STANDARD_INPUT
from oeisgen._library.known_terms import Copies
from oeisgen._numbers.integers import brief


def _separator(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    value = {"tab": "\t", "\\t": "\t", "space": " "}.get(value or "", value)
    if value is not None and not re.fullmatch(r'[^\w"\r\n-]', value):
        raise click.BadParameter("give one punctuation mark, or tab, or space")
    return value


def _columns(
    ctx: click.Context, param: click.Parameter, value: str | None
) -> tuple[int, ...] | None:
    if value is not None and not re.fullmatch(r"[1-9][0-9]{0,5}(,[1-9][0-9]{0,5})?", value):
        raise click.BadParameter("give one or two column numbers, counted from 1, as in 1,3")
    return None if value is None else tuple(map(int, value.split(",")))


@click.command()
@click.argument("file")
@click.option("-o", "--output", default="-", metavar="PATH", help="A file or a folder to write to.")
@integer_option("--offset", metavar="N", help="The first index, if FILE has none.")
@click.option("--sequence", metavar="SEQ", help="The sequence, if FILE's name does not tell it.")
@click.option("--separator", metavar="CHAR", callback=_separator, help="Such as , or tab or space.")
@click.option("--columns", metavar="[I,]T", callback=_columns, help="Those of the index and term.")
@click.option("--force", is_flag=True, help="Replace an output file that holds something else.")
def command(
    file: str,
    output: str,
    offset: int | None,
    sequence: str | None,
    separator: str | None,
    columns: tuple[int, ...] | None,
    force: bool,
) -> None:
    """Make a strict b-file from terms saved by another program.

    FILE may be CSV or a spreadsheet export, a column, a DATA line, an entry, a loose b-file, or a
    list from PARI, Mathematica, Maple or Python; - is standard input.

    \b
    Examples:
      oeisgen convert table.csv -o b390860.txt
      oeisgen convert vector.txt --offset 0
    """
    path = STANDARD_INPUT if file == "-" else file
    if sequence is not None:
        name: str | None = sequence_name(sequence)
    else:
        name = sequence_of_file(path) or sequence_of_file(output)
    if name is None and os.path.isdir(output):
        raise UsageError("to write into a folder, give --sequence, which names the file")
    target = destination(output, name or "")
    conversion = Conversion(path, offset, lambda: _offset(name, path), separator, columns, tell)
    indices = conversion.write(target, force)
    tell(f"Converted the terms for n = {brief(indices[0])}..{brief(indices[-1])}.")


def _offset(name: str | None, path: str) -> int | None:
    evidence = Evidence(CheckOptions(Copies.at()), name, path)
    sources = [evidence.generator] if evidence.generator else evidence.for_bfile()
    return next((source.offset for source in sources), None)
