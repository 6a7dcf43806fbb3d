"""The help, and that an option is the same in every command, in Python and in pytest."""

import inspect
from collections import defaultdict

import click
import pytest

import oeisgen
from oeisgen._cli import app

TWINS = {
    "b-file": oeisgen.write_bfile,
    "entry": oeisgen.make_entry,
    "check": oeisgen.check,
    "verify": oeisgen.verify,
    "guess": oeisgen.guess,
    "lookup": oeisgen.lookup,
    "plot": oeisgen.plot,
    "index": oeisgen.build_index,
}
# In Python these belong to `define`, `transforms`, `load` or the result, as docs/python.md says.
OF_THE_SEQUENCE = {"name", "title", "offset", "shape", "start", "among", "search_to", "prove"}
OF_THE_COMMAND_LINE = {
    "then",
    "explain",
    "separator",
    "columns",
    "pattern",
    "load",
    "form",
    "debug",
}
ELSEWHERE = {"b-file": {"output"}, "plot": {"output", "sides"}}


def options_of(name):
    return [each for each in app._load(name).params if isinstance(each, click.Option)]


@pytest.mark.parametrize("command", ["", *app._COMMANDS])
def test_every_help_opens_with_examples(cli, command):
    status, out, _ = cli(f"{command} --help")
    examples = out.partition("Options:")[0].partition("Examples:")[2]
    assert (status, f"    oeisgen {command}" in examples) == (0, True)


@pytest.mark.parametrize("command", app._COMMANDS)
def test_every_option_is_explained_once(cli, command):
    lines = cli(f"{command} --help").out.partition("Options:")[2].splitlines()
    for option in options_of(command):
        heads = [line for line in lines if line.startswith(f"  {', '.join(option.opts)} ")]
        assert (len(heads), bool(option.help)) == (1, True), option.opts


def test_a_flag_takes_the_same_kind_of_value_in_every_command():
    kinds = defaultdict(set)
    for command in app._COMMANDS:
        for option in options_of(command):
            kinds[option.opts[-1]].add((*option.opts, option.metavar, option.type.name))
    assert {flag: found for flag, found in kinds.items() if len(found) > 1} == {}


@pytest.mark.parametrize("command", TWINS)
def test_an_option_has_its_twin_in_python(command):
    own = {option.name for option in options_of(command)} - OF_THE_SEQUENCE - OF_THE_COMMAND_LINE
    missing = own - set(inspect.signature(TWINS[command]).parameters)
    assert missing == ELSEWHERE.get(command, set())


def test_an_option_of_check_has_its_twin_in_pytest(pytestconfig):
    about_one_file = {"paths", "sequence", "entry", "fix"}
    for name in {*inspect.signature(oeisgen.check).parameters, "load"} - about_one_file:
        assert hasattr(pytestconfig.option, f"oeis_{name}")
        assert pytestconfig.getini(f"oeis_{name}") is not None
