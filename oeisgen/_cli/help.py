"""The layout of `--help`: a command's own options first, and the shared ones under headings."""

import click

_OWN = "Options"
_SECTIONS = {
    "What SEQ does not tell": (
        "--name", "--title", "--offset", "--shape", "--start", "--among", "--search-to",
    ),
    "How SEQ is computed": ("--then", "--prove", "--explain"),
    "How a file of terms is read": ("--separator", "--columns", "--pattern"),
    "Where entries and your sequences are found": ("--oeisdata", "--cache", "--load"),
    "General": ("--debug", "--help"),
}  # fmt: skip
_FORMS_OF_SEQ = [
    ("A390860", "A known sequence, or one whose entry is at hand."),
    ('"a(n) = n^2 + 1"', "A formula, as an entry writes it."),
    ("A057660.seq", "An entry, computed from its name or formulas."),
    ("mine.py:a", "A Python function, generator or class."),
    ("prog.gp, prog.gp:isok", "A PARI/GP file, which runs in your gp."),
    ('"gp:a(n) = sigma(n)"', "The same, without a file."),
    ('"exec:./find {start} {stop}"', "Any program that prints terms."),
    ("b123456.txt", "Listed terms, in any file that convert reads."),
]


class SequenceCommand(click.Command):
    """A command that takes SEQ, and so has too many options for one list."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {_OWN: [], "SEQ is one of": _FORMS_OF_SEQ}
        sections |= {title: [] for title in _SECTIONS}
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (record := option.get_help_record(ctx)):
                sections[_section_of(option)].append(record)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records)


def _section_of(option: click.Parameter) -> str:
    for title, flags in _SECTIONS.items():
        if set(option.opts) & set(flags):
            return title
    return _OWN
