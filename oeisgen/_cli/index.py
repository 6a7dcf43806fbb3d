import click

from oeisgen._cli.options import cache_options
from oeisgen._cli.printing import tell
from oeisgen._library.known_terms import Copies


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@cache_options
def command(paths: tuple[str, ...], oeisdata: str | None, cache: str | None) -> None:
    """Build the index that lookup searches.

    PATH is the dump `stripped` or `names`, packed or not, a clone of oeis/oeisdata, or a file or
    folder of entries. Without one, it takes the clone at hand, or else the dumps that `fetch
    --dumps` has downloaded. The new index replaces the old one once it is whole.

    \b
    Examples:
      oeisgen fetch --dumps && oeisgen index
      oeisgen index stripped.gz names.gz
      oeisgen index ~/oeisdata
    """
    from oeisgen._lookup.building import build

    sources = [oeisdata, *paths] if oeisdata else list(paths)
    for warning in build(sources, Copies.at(cache, oeisdata), tell):
        tell(f"oeisgen: warning: {warning}")
