"""The help of each command, from which the reference of commands is generated."""

import shlex

import pytest
from typer.main import get_group

from tdsc.cli.app import app
from tdsc.cli.running import run

COMMANDS = get_group(app).commands


@pytest.mark.parametrize("name", COMMANDS)
def test_every_argument_and_option_is_explained(name):
    assert [parameter.name for parameter in COMMANDS[name].params if not parameter.help] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_the_example_is_a_valid_call_and_is_printed_on_one_line(name, capsys, monkeypatch):
    example = COMMANDS[name].help.partition("Example: ")[2].strip()
    program, command, *arguments = shlex.split(example)
    assert (program, command) == ("tdsc", name)
    COMMANDS[name].make_context(name, arguments)  # raises if an option is unknown or missing

    monkeypatch.setenv("COLUMNS", "80")
    assert run([name, "--help"]).status == 0
    assert example in capsys.readouterr().out
