"""Regression cases from the reference data, run through the terminal with the real card catalog."""

import json
import shlex
from fractions import Fraction

import pytest


def test_every_case_gives_the_expected_probability(drawodds, shared, real_facts_directory, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/cards").symlink_to(real_facts_directory)
    cases = json.loads((shared / "reference/faults.json").read_text(encoding="utf-8"))
    actual = {}
    for index, case in enumerate(cases):
        options = dict(case["options"])
        if "list" in case:
            name = options["deck"] = f"Case{index}"
            saved = drawodds.run_json(shlex.join(["deck", "save", name, "--list", case["list"]]))
            if case.get("may_ask") and saved["choices"]:
                drawodds(f"deck answer {name} --choice 1")
            for action, *arguments in case.get("setup", ()):
                drawodds(shlex.join(["deck", action, name, *arguments]))
        arguments = [argument for key, value in options.items() for argument in (f"--{key}", str(value))]
        status, output, error = drawodds.run(shlex.join(["odds", *arguments, "--json"]))
        actual[case["title"]] = error if status else float(100 * Fraction(json.loads(output)["probability"]))
    assert actual == {case["title"]: pytest.approx(case["percent"], abs=5e-5) for case in cases}
