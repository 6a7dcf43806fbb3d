import click

from oeisgen._checks.verify import verify
from oeisgen._cli.printing import show


@click.command()
@click.argument("sequences", nargs=-1, metavar="[SEQ]...")
def command(sequences: tuple[str, ...]) -> int:
    """Compare generators with the published terms.

    Without SEQ, every known sequence is verified.
    """
    report = verify(*sequences)
    show(str(report))
    return 0 if report.ok else 1
