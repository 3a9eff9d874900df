"""Each key of each kind, at both ends of its range, gives finite tables or a clear refusal, and soon."""
import re

import pytest

from conftest import SANITIZED
from range_ends import Fault, bases, changed, describe, ends, kinds, trial

SCHEMAS = kinds()
WRONG_BASE = re.compile("cannot be given together|is missing|only applies|only tilts")


def refusal_of(change, scenarios, folder):
    """Tries the change on the first scenario that has a place for it."""
    for base in scenarios:
        scenario = changed(base, [change])
        # Honest work that would take seconds: the shortest step, or the longest time.
        sim = scenario["sim"]
        if change[0] == ("sim", "step"):
            sim["max_time"] = min(30, 1e5 * sim["step"])
        elif change[0] == ("sim", "max_time") and "bubbles" in scenario:
            scenario["bubbles"]["count"] = 1
        try:
            refusal = trial(scenario, folder)
        except Fault as fault:
            pytest.fail(f"{describe([change])}: {fault}")
        if not WRONG_BASE.search(refusal or ""):
            return refusal
    pytest.fail(f"{describe([change])} fits no scenario: {refusal}")


@pytest.mark.parametrize("kind", SCHEMAS)
def test_both_ends_of_every_range(tmp_path, kind):
    scenarios = bases(kind, tmp_path)
    changes = list(ends(SCHEMAS[kind]))[::7 if SANITIZED else 1]
    refusals = [refusal_of(change, scenarios, tmp_path) for change in changes]
    assert refusals.count(None) > len(changes) / 2
