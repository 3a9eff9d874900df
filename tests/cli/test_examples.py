"""The scenarios in scenarios/, which users copy."""
import json

import jsonschema
from conftest import ROOT, all_kinds

SCENARIOS = {path: json.loads(path.read_text()) for path in sorted((ROOT / "scenarios").rglob("*.json"))}


def test_every_kind_has_an_example():
    assert {scenario["kind"] for scenario in SCENARIOS.values()} == set(all_kinds())


def test_an_independent_validator_accepts_every_example(carom):
    validator = jsonschema.Draft7Validator(json.loads(carom("schema").stdout))
    assert {path: error.message for path, one in SCENARIOS.items()
            for error in validator.iter_errors(one)} == {}


def test_every_example_matches_its_golden_file(carom):
    assert set((ROOT / "scenarios").rglob("*.golden")) == {path.with_suffix(".golden") for path in SCENARIOS}
    carom("golden", "verify", ROOT / "scenarios")
