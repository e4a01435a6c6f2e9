"""The files in deploy/ are consistent with the code."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from bot.config import load_settings

ROOT = Path(__file__).resolve().parents[1]
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="the script is for the Linux image")


def read_project_file(path):
    return (ROOT / path).read_text(encoding="utf-8")


@pytest.mark.parametrize("path", ["deploy/.env.example", "docs/hosting.md"])
def test_every_setting_is_listed(path):
    setting = re.compile(r"\b(?:DRAWODDS|DISCORD)_[A-Z_]+")
    assert set(setting.findall(read_project_file(path))) == set(
        setting.findall(read_project_file("bot/config.py"))
    )


def test_the_example_values_are_accepted(tmp_path):
    (tmp_path / ".env").write_text(read_project_file("deploy/.env.example").replace("#DRAWODDS", "DRAWODDS"))
    assert load_settings().shards == range(4)


def test_the_pins_satisfy_the_project():
    project = tomllib.loads(read_project_file("pyproject.toml"))["project"]
    pins = re.findall(r"^([\w.-]+)==(\S+)", read_project_file("deploy/requirements.txt"), re.MULTILINE)
    for requirement in map(
        Requirement, project["dependencies"] + project["optional-dependencies"]["postgres"]
    ):
        versions = [version for name, version in pins if name == canonicalize_name(requirement.name)]
        assert versions and all(version in requirement.specifier for version in versions), requirement


def run_with_pause(directory, bot_script):
    """Run the container's script with stubs: `drawodds` runs `bot_script`; `sleep` prints its argument."""
    for name, script in (("drawodds", bot_script), ("sleep", 'echo "$1"')):
        (directory / name).write_text(f"#!/bin/sh\n{script}\n")
        (directory / name).chmod(0o755)
    environment = {"PATH": f"{directory}{os.pathsep}{os.defpath}"}
    command = [ROOT / "deploy/run-with-pause.sh", "120"]
    process = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=10)
    return process.returncode, process.stdout.strip()


@needs_linux
@pytest.mark.parametrize(("status", "pause"), [(0, ""), (1, "120"), (2, "infinity"), (3, "1200")])
def test_the_container_waits_after_a_failure(tmp_path, status, pause):
    assert run_with_pause(tmp_path, f"exit {status}") == (status, pause)


@needs_linux
def test_the_container_forwards_sigterm_to_the_bot(tmp_path):
    bot_script = "trap 'echo finished; exit 0' TERM; /bin/sleep 0.2; kill -TERM $PPID; /bin/sleep 1; exit 1"
    assert run_with_pause(tmp_path, bot_script) == (0, "finished")
