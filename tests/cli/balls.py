"""What the tests of the three ball kinds share."""
import io
import math

import numpy
import pandas
from conftest import SANITIZED

G = 9.80665
AIR = 1.204
RADIUS = 0.1194  # the default ball: a basketball
MASS = 0.6237
INERTIA = 2 / 3
BUOYED = G * (1 - AIR * 4 / 3 * math.pi * RADIUS**3 / MASS)
RING = 0.2286 + 0.0079  # to the middle of the tube
RING_HEIGHT = 3.048 - 0.0079
GOLF_RADIUS = 0.021335
VACUUM = {"air_density": 0}
XYZ = ["x", "y", "z"]
VELOCITY = ["vx", "vy", "vz"]
SPIN = ["wx", "wy", "wz"]
NORMAL = ["nx", "ny", "nz"]


def shot(keys=None, **court):
    return {"kind": "basketball", "shot": keys or {}, **court}


def putt(*strokes, **keys):
    return {"kind": "minigolf", "strokes": list(strokes or [{}]), **keys}


def scaled(count):
    """A batch's size: smaller under the sanitizers, which are slow."""
    return max(count // 50, 20) if SANITIZED else count


def play(carom, scenario, *args, table="-o"):
    """One table of `carom run`, with numbers as numbers."""
    name = carom.write("scenario.json", scenario) if isinstance(scenario, dict) else scenario
    text = carom("run", name, "-q", table, "-", *args).stdout
    return pandas.read_csv(io.StringIO(text), float_precision="round_trip")


def outcome(carom, scenario, *args):
    rows = play(carom, scenario, *args)
    assert len(rows) == 1
    return rows.iloc[0]


def frames(carom, scenario, *args):
    return play(carom, scenario, *args, table="--frames")


def events(carom, scenario, *args, only=None):
    rows = play(carom, scenario, *args, table="--events")
    return rows if only is None else rows[rows.event.isin(only.split())].reset_index(drop=True)


def vector(rows, columns):
    return rows[columns].to_numpy(dtype=float)


def uniform(half_widths):
    return {path: {"uniform": half} for path, half in half_widths.items()}


def energy(rows, gravity=G, radius=RADIUS, inertia=INERTIA):
    """Of each frame, per unit mass."""
    moving = (vector(rows, VELOCITY)**2).sum(-1) + inertia * radius**2 * (vector(rows, SPIN)**2).sum(-1)
    return moving / 2 + gravity * rows.z.to_numpy()


def greatest_gain(rows, **ball):
    """The most energy that any run gains from one frame to the next, per unit mass."""
    return numpy.diff(energy(rows, **ball))[numpy.diff(rows.run) == 0].max()


def obj_text(vertices, faces):
    """An OBJ file. The faces count their vertices from 0."""
    lines = ["v %r %r %r" % tuple(vertex) for vertex in vertices]
    return "\n".join(lines + ["f " + " ".join(str(index + 1) for index in face) for face in faces]) + "\n"


def roll_length(speed):
    """How far a golf ball rolls on the default green."""
    return 3.048 * (speed / 1.83)**2
