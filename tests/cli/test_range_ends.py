"""Each key of each kind, at both ends of its range, gives finite tables or a clear refusal, and soon.

refused_ends/KIND.txt lists the ends that are refused, each with the key that its message blames. To write the
lists again, run this file with CAROM_RECORD=1, and then check that each new line is a refusal that you mean.
"""
import os
import re
from pathlib import Path

import pytest

from conftest import SANITIZED
from range_ends import Fault, bases, changed, describe, ends, kinds, trial

SCHEMAS = kinds()
WRONG_BASE = re.compile("cannot be given together|is missing|only applies|only tilts")
REFUSED = Path(__file__).parent / "refused_ends"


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


def blamed(refusal):
    """The key that a message names, without its indices, or else the file."""
    key = re.search(r"stdin(?::\d+)?: ([a-z_.0-9]+): ", refusal)
    return re.sub(r"\.\d+", ".N", key[1]) if key else re.search(r"([^/ ]+):\d+: ", refusal)[1]


@pytest.mark.parametrize("kind", SCHEMAS)
def test_both_ends_of_every_range(tmp_path, kind):
    scenarios = bases(kind, tmp_path)
    changes = list(ends(SCHEMAS[kind]))[::7 if SANITIZED else 1]
    refused = [f"{describe([change])} blames {blamed(refusal)}" for change in changes
               if (refusal := refusal_of(change, scenarios, tmp_path))]
    listing = REFUSED / f"{kind}.txt"
    if os.environ.get("CAROM_RECORD") and not SANITIZED:
        listing.write_text("".join(f"{line}\n" for line in refused))
    listed = listing.read_text().splitlines()
    assert [line for line in refused if line not in listed] == [], "these are refused, but not listed"
    if not SANITIZED:
        assert [line for line in listed if line not in refused] == [], "these are listed, but not refused"
