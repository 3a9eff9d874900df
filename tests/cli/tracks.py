"""Synthetic tracks for the tests of `carom fit`, from a flight that is integrated here and not by carom."""
import csv
import io

import numpy as np

RADIUS, MASS = 0.02, 0.0027
BALL = {"kind": "ball", "ball": {"radius": RADIUS, "mass": MASS, "buoyancy": False, "lift": 1}}
RELEASE = ("--each", "shot.position", "--each", "shot.velocity")


def fly(position, velocity, times, drag=0.42, spin=(0, 0, 0)):
    """The positions at those times, by one Runge-Kutta step from each to the next. Takes many balls too."""
    k = 1.204 * np.pi * RADIUS**2 / (2 * MASS)

    def pull(v):
        speed = np.linalg.norm(v, axis=-1, keepdims=True)
        return [0, 0, -9.80665] - k * drag * speed * v + k * RADIUS * np.cross(spin, v)

    path, v = [np.array(position, float)], np.array(velocity, float)
    for h in np.diff(times):
        a = pull(v)
        b = pull(v + h / 2 * a)
        c = pull(v + h / 2 * b)
        path.append(path[-1] + h * v + h * h / 6 * (a + b + c))
        v = v + h / 6 * (a + 2 * b + 2 * c + pull(v + h * c))
    return np.array(path)


def text_of(header, rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in [[header], *rows])


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def numbers(rows, name):
    return np.array([float(row[name]) for row in rows])


def vector(row, path):
    return [float(row[f"{path}.{axis}"]) for axis in range(3)]


def fit(carom, scenario, data, *args, status=0):
    """The rows of `carom fit`, and what it said."""
    done = carom("fit", carom.write("fit.json", scenario), "--data", carom.write("data.csv", data), *args,
                 status=status)
    return rows_of(done.stdout), done.stderr
