"""`carom fit` beside the same fit written with SciPy, on table-tennis flights tracked at 180 Hz.

SciPy starts from each track's first points and, through the bounce, from five spins. It is timed inside
this process, without its imports or any file; carom is timed as a whole command.
"""
import csv
import io
import json
import math
import tempfile
import time
from pathlib import Path
from typing import Any, Callable, Sequence

import numpy as np
from measure import CAROM, best_of, report
from scipy.integrate import solve_ivp
from scipy.optimize import least_squares

Array = Any
RADIUS, MASS, INERTIA, GRAVITY = 0.02, 0.0027, 2 / 3, 9.80665
AIR = 1.204 * math.pi * RADIUS**2 / (2 * MASS)
SCENARIO = {"kind": "ball", "obstacles": [{"shape": "plane"}],
            "ball": {"radius": RADIUS, "mass": MASS, "inertia": INERTIA, "buoyancy": False, "lift": 0.3}}
TRUTH = (0.3, 0.92, 0.25)  # lift, restitution, friction
START = (0.3, 0.5, 0.5)
SHARED = "ball.lift,obstacles.0.restitution,obstacles.0.friction"
OWN = "shot.position,shot.velocity,shot.spin,ball.drag"
NOISE = 0.0015  # m


def slope(_: float, state: Array, spin: Sequence[float], drag: float, lift: float) -> list[float]:
    vx, vy, vz = state[3:].tolist()
    slowing, turn = AIR * drag * math.sqrt(vx * vx + vy * vy + vz * vz), AIR * lift * RADIUS
    wx, wy, wz = spin
    return [vx, vy, vz, turn * (wy * vz - wz * vy) - slowing * vx, turn * (wz * vx - wx * vz) - slowing * vy,
            turn * (wx * vy - wy * vx) - slowing * vz - GRAVITY]


def gap(_: float, state: Array, *__: Any) -> float:
    return float(state[2]) - RADIUS


gap.__dict__.update(terminal=True, direction=-1)


def path(own: Array, shared: Sequence[float], times: Array) -> Array:
    """The positions at those times, through one bounce."""
    lift, restitution, friction = shared
    options = dict(rtol=1e-6, atol=1e-9)
    flight = solve_ivp(slope, (0, times[-1]), own[:6], t_eval=times, events=gap,
                       args=(own[6:9].tolist(), own[9], lift), **options)
    if len(flight.t) == len(times):
        return flight.y[:3].T
    state, spin = flight.y_events[0][0], own[6:9]
    slip = np.array([state[3] - RADIUS * spin[1], state[4] + RADIUS * spin[0], 0])
    push = -(1 + restitution) * state[5]
    drag_back = -slip * min(INERTIA / (1 + INERTIA), friction * push / (math.hypot(*slip) + 1e-12))
    state[3:] += drag_back + [0, 0, push]
    spin = spin + np.cross([0, 0, -1], drag_back) / (INERTIA * RADIUS)
    rebound = solve_ivp(slope, (flight.t_events[0][0], times[-1]), state, t_eval=times[len(flight.t):],
                        args=(spin.tolist(), own[9], lift), **options)
    return np.hstack([flight.y[:3], rebound.y[:3]]).T


def make_tracks(count: int, times: Array) -> list[Array]:
    rng = np.random.default_rng(1)
    releases = rng.normal([0, 0, 0.32, 5, 0, 1.8, 0, 0, 0, 0.42], [0, 0, 0, 0.4, 0.1, 0.1, 20, 150, 20, 0.03],
                          (count, 10))
    return [path(own, TRUTH, times) + rng.normal(0, NOISE, (len(times), 3)) for own in releases]


def fit_alone(track: Array, times: Array, shared: Sequence[float], topspin: float = 0) -> Any:
    start = [*track[0], *(track[8] - track[0]) / times[8], 0, topspin, 0, 0.5]
    return least_squares(lambda own: (path(own, shared, times) - track).ravel(), start, x_scale="jac",
                         ftol=1e-6)


def scipy_in_flight(tracks: list[Array], times: Array) -> float:
    return float(sum(fit_alone(track, times, START).cost for track in tracks))


def scipy_through_bounce(tracks: list[Array], times: Array) -> float:
    guess = (0.3, 0.9, 0.3)  # kinder than carom's start
    starts = [min((fit_alone(track, times, guess, spin) for spin in (-300, -100, 0, 100, 300)),
                  key=lambda found: float(found.cost)).x for track in tracks]
    rows = tracks[0].size
    pattern = np.hstack([np.ones((rows * len(tracks), 3)), np.kron(np.eye(len(tracks)), np.ones((rows, 10)))])

    def residuals(values: Array) -> Array:
        return np.ravel([path(own, values[:3], times) - track
                         for own, track in zip(values[3:].reshape(-1, 10), tracks)])

    return float(least_squares(residuals, np.concatenate([guess, *starts]), jac_sparsity=pattern,
                               x_scale="jac", ftol=1e-6, max_nfev=50).cost)


def carom_fit(tracks: list[Array], times: Array, *flags: str) -> tuple[float, float]:
    """Its CPU time, and the rms of all the points."""
    with tempfile.TemporaryDirectory() as folder:
        scenario, data = Path(folder, "table.json"), Path(folder, "tracks.csv")
        scenario.write_text(json.dumps(SCENARIO))
        data.write_text("flight,t,x,y,z\n" + "".join(
            f"{k},{t},{x},{y},{z}\n" for k, track in enumerate(tracks) for t, (x, y, z) in zip(times, track)))
        timing = best_of({"fit": [CAROM, "fit", scenario, "--data", data, "--by", "flight", "--each", OWN,
                                  "--threads", "1", "-q", *flags]})["fit"]
    squares = [float(row["rms"])**2 for row in csv.DictReader(io.StringIO(timing.stdout))]
    return timing.cpu_s, math.sqrt(sum(squares) / len(squares))


def compare(what: str, count: int, times: Array, peer: Callable[[list[Array], Array], float],
            *flags: str) -> None:
    tracks = make_tracks(count, times)
    start = time.thread_time()
    peer_rms = math.sqrt(2 * peer(tracks, times) / (count * len(times)))
    peer_s = time.thread_time() - start
    own_s, own_rms = carom_fit(tracks, times, *flags)
    report(f"{count} flights {what}, carom", f"{own_s:.3f} s, rms {1000 * own_rms:.3f} mm")
    report(f"{count} flights {what}, SciPy", f"{peer_s:.3f} s, rms {1000 * peer_rms:.3f} mm")
    report("carom against SciPy", f"{peer_s / own_s:.0f} times as fast", "at least 20", peer_s >= 20 * own_s)


def main() -> None:
    times = np.arange(135) / 180
    compare("before the bounce", 38, times[:72], scipy_in_flight)
    compare("through the bounce", 8, times, scipy_through_bounce, "--for", SHARED)
    few, many = (carom_fit(make_tracks(count, times), times, "--for", SHARED)[0] for count in (30, 120))
    report("120 flights through the bounce, against 30", f"{many / few:.1f} times as long")


if __name__ == "__main__":
    main()
