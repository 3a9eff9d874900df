"""A ball in the air, against closed forms and a fine integration of the same equation."""
import itertools
import math

import numpy
import pandas
import pytest
from balls import AIR, BUOYED, G, MASS, RADIUS, SPIN, VACUUM, VELOCITY, XYZ, frames, outcome, vector
from pytest import approx

K = AIR * math.pi * RADIUS**2 / (2 * MASS)

# radius, mass, drag, lift, a hard hit's speed, a fast spin in rad/s
REAL_BALLS = {
    "table tennis": (0.02, 0.0027, 0.45, 1.0, 30, 600),
    "beach": (0.25, 0.13, 0.5, 0.8, 15, 20),
    "golf": (0.021335, 0.04593, 0.25, 1.0, 75, 700),
    "football": (0.11, 0.43, 0.25, 1.0, 35, 60),
    "basketball": (RADIUS, MASS, 0.5, 0.8, 18, 25),
}


def flight(seconds, shot, **keys):
    return {"kind": "ball", "shot": shot, **keys, "sim": {"max_time": seconds, **keys.get("sim", {})}}


def test_in_a_vacuum_it_follows_a_parabola(carom):
    rows = frames(carom, flight(2, {"speed": 10, "elevation_deg": 30, "azimuth_deg": 90, "backspin_hz": 9},
                                world={"air_density": 0, "gravity": 1.62}))
    t = rows.t.to_numpy()
    assert t == approx(numpy.arange(121) / 60)
    assert vector(rows, XYZ) == approx(numpy.c_[0 * t, 75**0.5 * t, 1 + 5 * t - 0.81 * t**2], abs=1e-10)
    assert vector(rows, VELOCITY) == approx(numpy.c_[0 * t, 75**0.5 + 0 * t, 5 - 1.62 * t], abs=1e-10)


@pytest.mark.parametrize("buoyancy, gravity", [(True, BUOYED), (False, G)])
def test_a_drop_tends_to_terminal_speed(carom, buoyancy, gravity):
    terminal = math.sqrt(gravity / (0.5 * K))
    end = outcome(carom, flight(2.5, {}, ball={"buoyancy": buoyancy}))
    fall = terminal**2 / gravity * math.log(math.cosh(gravity * 2.5 / terminal))
    assert 1 - end.z == approx(fall, abs=1e-5)


def test_wind_drags_a_still_ball_along(carom):
    end = outcome(carom, flight(3, {}, ball={"drag": 0.9}, world={"gravity": 0, "wind": [0, 8, 0]}))
    assert vector(end, XYZ) == approx([0, 24 - math.log(1 + 0.9 * K * 24) / (0.9 * K), 1], abs=1e-5)


@pytest.mark.parametrize("key, toward", [("backspin_hz", [0, 0, 1]), ("sidespin_hz", [0, 1, 0])])
def test_lift_alone_bends_the_path_into_a_circle(carom, key, toward):
    rate = K * 1.5 * RADIUS * 2 * math.pi * 10
    end = outcome(carom, flight(3, {"speed": 10, "elevation_deg": 0, key: 10}, world={"gravity": 0},
                                ball={"drag": 0, "lift": 1.5}))
    moved = numpy.array([math.sin(3 * rate), 0, 0]) + numpy.multiply(toward, 1 - math.cos(3 * rate))
    assert vector(end, XYZ) == approx([0, 0, 1] + 10 / rate * moved, abs=1e-5)


def test_the_quaternion_turns_with_the_spin(carom):
    spin = numpy.array([2, -6, 3])
    rows = frames(carom, flight(2, {"speed": 5, "spin": spin.tolist()}))
    half = 7 * rows.t.to_numpy() / 2
    turn = numpy.c_[numpy.cos(half), numpy.outer(numpy.sin(half), spin / 7)]
    assert abs((vector(rows, ["qw", "qx", "qy", "qz"]) * turn).sum(1)) == approx(1, abs=1e-12)
    assert (vector(rows, SPIN) == spin).all()


def fine_flights(ball, velocity, spin, wind, fps, count):
    """Each frame's positions and the paths' lengths so far, in steps of about a millisecond."""
    radius, mass, drag, lift = ball
    k = AIR * math.pi * radius**2 / (2 * mass)
    weight = numpy.array([0, 0, -G * (1 - AIR * 4 / 3 * math.pi * radius**3 / mass)])
    turn = k * lift * radius * numpy.cross(spin[:, None], numpy.eye(3))

    def pull(v):
        u = v - wind
        return weight - k * drag * numpy.sqrt((u * u).sum(1))[:, None] * u + (u[:, None] @ turn)[:, 0]

    h = 1 / (fps * 128)
    p, v, length = 0 * velocity, velocity, 0 * velocity[:, 0]
    places, lengths = [], []
    for _ in range(count):
        places.append(p)
        lengths.append(length)
        for _ in range(128):
            a = pull(v)
            b = pull(v + h / 2 * a)
            c = pull(v + h / 2 * b)
            p, v = p + h * v + h * h / 6 * (a + b + c), v + h / 6 * (a + 2 * b + 2 * c + pull(v + h * c))
        length = length + numpy.linalg.norm(p - places[-1], axis=1)
    return numpy.stack(places, 1), numpy.stack(lengths, 1)


@pytest.mark.parametrize("name", REAL_BALLS)
def test_a_30_m_flight_is_within_ten_microns(carom, name):
    *ball, speed, spin = REAL_BALLS[name]
    throws = [(share * speed * math.cos(angle), 0, share * speed * math.sin(angle))
              for share in (0.1, 0.4, 1) for angle in numpy.radians([-30, 5, 45, 80, 88, 89.7, 90])]
    spins = [(0, 0, 0), (0, -spin, 0), (0.2 * spin, 0.5 * spin, 0.7 * spin)]
    cases = numpy.array(list(itertools.product(throws, spins, [(0, 0, 0), (-9, 4, 0), (1, 0, 2)])))
    names = [f"{key}.{axis}" for key in ("shot.velocity", "shot.spin", "world.wind") for axis in range(3)]
    table = carom.write("throws.csv",
                        pandas.DataFrame(cases.reshape(-1, 9), columns=names).to_csv(index=False))
    rows = frames(carom, flight(6, {"position": [0, 0, 0], "velocity": [0, 0, 0], "spin": [0, 0, 0]},
                                ball=dict(zip(["radius", "mass", "drag", "lift"], ball)), sim={"fps": 7},
                                table=table))
    exact, flown = fine_flights(ball, *cases.transpose(1, 0, 2), fps=7, count=43)
    errors = numpy.linalg.norm(vector(rows, XYZ).reshape(exact.shape) - exact, axis=2)
    assert flown.max() > 30
    assert errors[flown <= 30].max() <= 1e-5


@pytest.mark.parametrize("integrator, order", [("rk4", 4), ("euler", 1)])
def test_each_integrator_converges_at_its_order(carom, integrator, order):
    exact = math.log(1 + 0.5 * K * 20 * 2) / (0.5 * K)
    errors = [abs(outcome(carom, flight(2, {"velocity": [20, 0, 0]}, world={"gravity": 0},
                                        sim={"integrator": integrator, "step": step})).x - exact)
              for step in (1 / 32, 1 / 64, 1 / 128)]
    assert -numpy.diff(numpy.log2(errors)) == approx(order, abs=0.1)


def test_euler_moves_before_it_accelerates_at_240_hz(carom):
    end = outcome(carom, flight(1, {}, world=VACUUM, sim={"integrator": "euler"}))
    assert end.z == approx(1 - G * (240 * 239 / 2) / 240**2, abs=1e-9)
