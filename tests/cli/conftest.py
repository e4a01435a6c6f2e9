import json
import shlex
from typing import NamedTuple

import pytest

from bot.cli import main


class CommandResult(NamedTuple):
    status: int
    stdout: str
    stderr: str


class Terminal:
    """Runs `drawodds` in this process."""

    def __init__(self, capsys):
        self.capsys = capsys

    def run(self, command_line):
        try:
            status = main(shlex.split(command_line))
        except SystemExit as system_exit:
            status = system_exit.code
        return CommandResult(status, *self.capsys.readouterr())

    def __call__(self, command_line):
        status, stdout, stderr = self.run(command_line)
        assert (status, stderr) == (0, ""), command_line
        return stdout

    def run_json(self, command_line):
        return json.loads(self(f"{command_line} --json"))

    def run_failing(self, command_line):
        status, stdout, stderr = self.run(command_line)
        assert (status, stdout) == (2, ""), command_line
        return stderr


@pytest.fixture
def drawodds(capsys):
    return Terminal(capsys)
