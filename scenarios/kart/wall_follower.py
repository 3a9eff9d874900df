"""Keeps its left hand on the wall. It reads its three sensors, and nothing else.

    carom run wall-follower.json --controller 'python3 wall_follower.py'
"""
import json
import sys

DISTANCE = 1.6  # m, to keep from the wall
NEAR = 2.2      # m; a wall this near ahead makes it turn right


def drive(ahead: float, slant: float, left: float) -> tuple[float, float]:
    """Gives the throttle and the steering."""
    if ahead < NEAR:
        return 0.0, -1.0
    # The slanted sensor looks 45 degrees ahead, so it sees the wall close in or end before the kart does.
    gap = min(slant * 0.707, left + 0.5)
    return 1.0, max(-1.0, min(0.45, 1.5 * (gap - DISTANCE)))


if __name__ == "__main__":
    for line in sys.stdin:
        throttle, steer = drive(*json.loads(line)["sensors"])
        print(json.dumps({"throttle": throttle, "steer": steer}), flush=True)
