import os

import click

from oeisgen._bfile.convert import Conversion
from oeisgen._bfile.write import destination
from oeisgen._checks.check import sequence_name
from oeisgen._checks.confirming import SourcesOfFile
from oeisgen._cli.file_options import file_options
from oeisgen._cli.options import cache_options, integer_option
from oeisgen._cli.printing import tell
from oeisgen._errors import UsageError
from oeisgen._formats.hints import Hints
from oeisgen._formats.names import sequence_of_file
from oeisgen._formats.text import STANDARD_INPUT
from oeisgen._library.known_terms import Copies
from oeisgen._numbers.integers import brief


@click.command()
@click.argument("file")
@click.option("-o", "--output", default="-", metavar="PATH", help="A file or a folder to write to.")
@integer_option("--offset", metavar="N", help="The first index, if FILE has none.")
@click.option(
    "--sequence", metavar="SEQ", help="Its A-number or known name, if FILE's name lacks it."
)
@click.option("--force", is_flag=True, help="Replace an output file that holds something else.")
@file_options
@cache_options
def command(
    file: str,
    output: str,
    offset: int | None,
    sequence: str | None,
    force: bool,
    hints: Hints,
    oeisdata: str | None,
    cache: str | None,
) -> None:
    """Make a strict b-file from terms saved by another program.

    FILE may be CSV or a spreadsheet export, a column, a DATA line, an entry or a draft, a loose
    b-file, a list or the rows of a triangle, or any log with --pattern. It may be packed as .gz;
    - is standard input.

    \b
    Examples:
      oeisgen convert table.csv -o b390860.txt
      oeisgen convert vector.txt --offset 0
      oeisgen convert search.log --pattern "n={n} a(n)={a}"
    """
    path = STANDARD_INPUT if file == "-" else file
    if sequence is not None:
        name: str | None = sequence_name(sequence)
    else:
        name = sequence_of_file(path) or sequence_of_file(output)
    if name is None and os.path.isdir(output):
        raise UsageError("to write into a folder, give --sequence, which names the file")
    target = destination(output, name or "")
    sources = SourcesOfFile(name, path, Copies.at(cache, oeisdata))
    conversion = Conversion(path, offset, hints, tell, sources.offset, sources.term)
    indices = conversion.write(target, force)
    tell(f"Converted the terms for n = {brief(indices[0])}..{brief(indices[-1])}.")
