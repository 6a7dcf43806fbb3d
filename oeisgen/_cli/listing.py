import click

from oeisgen._cli.options import format_option
from oeisgen._cli.printing import show, show_json
from oeisgen._library.registry import get, names

_FIELDS = ("name", "title", "offset", "keywords", "formulas", "crossrefs", "source")


@click.command()
@format_option("text", "json")
def command(form: str) -> None:
    """List the known sequences.

    \b
    Examples:
      oeisgen list
      oeisgen list --load mine.py --format json
    """
    sequences = [get(name) for name in names()]
    if form == "json":
        show_json([{field: getattr(each, field) for field in _FIELDS} for each in sequences])
    else:
        width = max(len(each.name) for each in sequences)
        show("\n".join(f"{each.name:<{width}}  {each.title}" for each in sequences))
