import click

from oeisgen._checks.evidence import DEFAULT_TIME_LIMIT
from oeisgen._checks.report import Report
from oeisgen._checks.verify import Verifier
from oeisgen._cli.help import SequenceCommand
from oeisgen._cli.opener import Opener, sequence_options
from oeisgen._cli.options import correcting_option, integer_option, jobs_option, time_limit_option
from oeisgen._cli.printing import show
from oeisgen._errors import UsageError
from oeisgen._runs.workforce import Workforce


@click.command(cls=SequenceCommand)
@click.argument("sequences", nargs=-1, metavar="[SEQ]...")
@click.option(
    "--formula", metavar="TEXT", multiple=True, help="Test this formula; may be repeated."
)
@integer_option("--n", metavar="N", help="Test the formula up to index N.")
@time_limit_option(
    None, f"For each sequence ({DEFAULT_TIME_LIMIT:g} s by default) or formula; 0 for no limit."
)
@jobs_option
@correcting_option
@sequence_options
def command(
    sequences: tuple[str, ...],
    formula: tuple[str, ...],
    n: int | None,
    time_limit: float | None,
    jobs: int | None,
    correcting: bool,
    opener: Opener,
) -> int:
    """Compare generators with the published terms, or test a formula.

    Without SEQ, every known sequence is verified. Entries and b-files at hand are compared too.

    A formula is tested on one SEQ or FILE, up to the first n at which it fails. Write it as in an
    entry: a closed form, a recurrence, a sum, a generating function, or a formula for T(n,k).

    \b
    Examples:
      oeisgen verify A390860
      oeisgen verify A366451 --formula "A060644(n) - n" --n 10000
      oeisgen verify b000045.txt --formula "a(n) = a(n-1) + a(n-2) for n >= 2"
      oeisgen verify A000041 --formula "G.f.: Product_{k>=1} 1/(1 - x^k)"
    """
    if formula:
        report = _test_formulas(sequences, formula, n, time_limit, opener)
    elif n is not None:
        raise UsageError("--n is the last index for a formula, so give --formula too")
    elif opener.given and not sequences:
        raise UsageError(f"{opener.given[0]} describes a sequence, so give a SEQ too")
    else:
        workforce = Workforce(jobs).checked()
        verifier = Verifier(opener.copies, correcting, time_limit or DEFAULT_TIME_LIMIT, workforce)
        opened = [opener.for_one_of(sequences, each).open(each) for each in sequences]
        report = verifier.report(opened)
    show(str(report))
    return 0 if report.ok else 1


def _test_formulas(
    sequences: tuple[str, ...],
    formulas: tuple[str, ...],
    n: int | None,
    seconds: float | None,
    opener: Opener,
) -> Report:
    from oeisgen._checks.verify_formula import verify_formula

    if len(sequences) != 1:
        raise UsageError("--formula takes exactly one SEQ or FILE")
    subject = opener.open_for_study(sequences[0])
    return Report(
        [verify_formula(subject, formula, n, opener.copies, seconds) for formula in formulas]
    )
