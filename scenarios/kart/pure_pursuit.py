"""Steers for a point a little way along the racing line (pure pursuit: Coulter 1992).

It is not told the grip. It finds that out when the kart first runs wide, and then brakes for the bends.

    carom run circuit.json --controller 'python3 pure_pursuit.py' --sweep kart.grip=2:10:2
"""
import json
import math
import sys

WHEELBASE, MAX_STEER = 1.5, math.radians(35)  # as in circuit.json
A, B = 30.0, 16.0                             # m; the racing line is an ellipse with these half axes
LOOK_AHEAD = 0.25                             # rad, round the ellipse


def curvature(angle: float) -> float:
    return A * B / math.hypot(A * math.sin(angle), B * math.cos(angle)) ** 3


grip = last_t = last_heading = asked = 0.0
for line in sys.stdin:
    seen = json.loads(line)
    t, x, y, speed = seen["t"], seen["x"], seen["y"], seen["speed"]
    heading = math.radians(seen["heading_deg"])
    if t == 0:
        grip = math.inf
    else:
        turn_rate = abs(math.remainder(heading - last_heading, math.tau)) / (t - last_t)
        if speed > 2 and turn_rate < 0.85 * abs(asked) * speed:
            grip = speed * turn_rate
    last_t, last_heading = t, heading

    here = math.atan2(y / B, x / A)
    dx, dy = A * math.cos(here + LOOK_AHEAD) - x, B * math.sin(here + LOOK_AHEAD) - y
    wanted = 2 * math.sin(math.atan2(dy, dx) - heading) / math.hypot(dx, dy)
    steer = max(-1.0, min(1.0, math.atan(WHEELBASE * wanted) / MAX_STEER))
    asked = math.tan(steer * MAX_STEER) / WHEELBASE

    bend = max(abs(wanted), *(curvature(here + ahead) for ahead in (0, 0.25, 0.5)))
    throttle = 1 if speed ** 2 * bend < 0.9 * grip else -1
    print(json.dumps({"throttle": throttle, "steer": steer}), flush=True)
