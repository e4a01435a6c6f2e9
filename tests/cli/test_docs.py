"""Runs the ```console blocks of the README and the docs.

The blocks of a page run in order in one empty directory. Each `$ drawodds …` line must succeed, unless it
ends in `# exits 2`, and print the lines that follow it, compared with whitespace normalized. A ```text block
is first written to a file if the line before it ends in the file's name and a colon: `burn.txt`:
"""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if page.exists()]
CODE_BLOCK_PATTERN = re.compile(r"(?:`([\w.-]+)`:\n+)?^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FAILURE_MARKER = "# exits 2"


def normalize_whitespace(text):
    return " ".join(text.split())


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```console" in page.read_text("utf-8")], ids=lambda page: page.name
)
def test_the_examples_print_what_the_page_shows(page, drawodds):
    for file, language, body in CODE_BLOCK_PATTERN.findall(page.read_text("utf-8")):
        if language == "text" and file:
            Path(file).write_text(body, "utf-8")
        if language == "console":
            preamble, *steps = re.split(r"^\$ ", body.replace("\\\n", " "), flags=re.MULTILINE)
            assert not preamble.strip(), "a console block starts with a command"
            for step in steps:
                check_command(drawodds, *step.splitlines())


def check_command(drawodds, command, *expected_lines):
    program, _, line = command.partition(" ")
    assert program == "drawodds", f"put other programs in a sh block: {command}"
    output = (
        drawodds.run_failing(line.removesuffix(FAILURE_MARKER))
        if line.endswith(FAILURE_MARKER)
        else drawodds(line)
    )
    for expected_line in expected_lines:
        assert normalize_whitespace(expected_line) in normalize_whitespace(output), f"$ {command}\n{output}"
