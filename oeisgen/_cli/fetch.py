import shlex
from collections.abc import Iterator
from contextlib import ExitStack, closing

import click

from oeisgen._cli.options import cache_option
from oeisgen._cli.printing import show, tell
from oeisgen._errors import FetchError, UsageError
from oeisgen._formats.dumps import DUMPS
from oeisgen._formats.names import is_a_number
from oeisgen._library.cache import Cache
from oeisgen._library.clone import Clone
from oeisgen._library.fetch import Fetched, dump_from_server, from_clone, from_server
from oeisgen._library.registry import canonical_name

_SERVER = "https://oeis.org"


@click.command()
@click.argument("sequences", nargs=-1, metavar="[SEQ]...")
@click.option("--dumps", is_flag=True, help="Download all terms and names, for `oeisgen index`.")
@click.option("--base-url", metavar="URL", help=f"A server to ask instead of {_SERVER}.")
@click.option(
    "--delay",
    type=click.FloatRange(0, 3600),
    metavar="SECONDS",
    help="Between requests: 10, and never less for oeis.org.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=30,
    show_default=True,
    metavar="SECONDS",
    help="To wait for a silent server.",
)
@click.option("--oeisdata", metavar="DIR", help="A clone of oeis/oeisdata, to read instead.")
@cache_option
def command(
    sequences: tuple[str, ...],
    dumps: bool,
    base_url: str | None,
    delay: float | None,
    timeout: float,
    oeisdata: str | None,
    cache: str | None,
) -> int:
    """Download entries and their b-files into the cache.

    `b-file`, `entry`, `verify` and `check` then compare with the cache, offline.

    \b
    Examples:
      oeisgen fetch A357913
      oeisgen fetch A357913 --oeisdata ~/oeisdata
      oeisgen fetch --dumps
    """
    if not sequences and not dumps:
        raise click.UsageError("give the A-numbers to fetch, or --dumps")
    if dumps and oeisdata is not None:
        raise UsageError(f"a clone has no dumps, and needs none: run `oeisgen index {oeisdata}`")
    names = list(dict.fromkeys(map(canonical_name, sequences)))
    if wrong := [name for name in names if not is_a_number(name)]:
        raise UsageError(f"only an A-number can be fetched, not {wrong[0]!r}")
    if oeisdata is not None and base_url is not None:
        raise UsageError("give either --oeisdata or --base-url")
    store = Cache(cache)
    with ExitStack() as stack:
        if oeisdata is not None:
            clone = Clone(oeisdata)
            jobs = {name: from_clone(name, clone, store) for name in names}
        else:
            from oeisgen._library.client import Client

            client = Client(_SERVER if base_url is None else base_url, store, delay, timeout, tell)
            stack.enter_context(closing(client))
            jobs = {name: from_server(name, client, store) for name in names}
            jobs |= {kind: dump_from_server(kind, client, store) for kind in DUMPS if dumps}
        outcomes = [_report(name, job) for name, job in jobs.items()]
    if dumps and all(outcomes):
        option = "" if cache is None else f" --cache {shlex.quote(cache)}"
        tell(f"Now `oeisgen index{option}` builds the index for `oeisgen lookup`.")
    return 0 if all(outcomes) else 1


def _report(name: str, job: Iterator[Fetched]) -> bool:
    try:
        for path, description in job:
            show(f"{name}: {description}" + (f": {path}" if path else ""))
    except FetchError as error:
        tell(f"oeisgen: error: {error}; it was not cached")
        return False
    return True
