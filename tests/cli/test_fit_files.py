"""The files that `carom fit` reads, as their programs save them, and those that it refuses."""
import numpy as np
import pytest
from pytest import approx
from tracks import BALL, RELEASE, fit, fly, text_of, vector

TIMES = np.arange(25) / 50
PATH = fly([0.2, -0.1, 1.1], [5, 0.5, 2], TIMES)
ROWS = [(k, t, *point) for k, (t, point) in enumerate(zip(TIMES, PATH))]
CLEAN = text_of("t,x,y,z", [row[1:] for row in ROWS])
DRAG = ("--for", "ball.drag", *RELEASE)


def lines(form, scale=1, gap=None):
    """Each sample in that form, and the one in the middle in the form of a gap."""
    return "".join((gap if gap and k == 9 else form).format(
        k=k + 101, t=t + 2, ms=1000 * t, x=scale * x, y=scale * y, z=scale * z, back=-scale * y) + "\n"
                   for k, t, x, y, z in ROWS)


MOTIVE = ("Format Version,1.23,Take Name,throw,Export Frame Rate,50.000000,Rotation Type,Quaternion,"
          "Length Units,Millimeters,Coordinate Space,Global\n\n"
          f",Type{',Rigid Body' * 8}{',Rigid Body Marker' * 3}\n,Name{',Toy' * 8}{',Toy:Marker1' * 3}\n"
          f",ID{',1' * 11}\n,{',Rotation' * 4}{',Position' * 3},Mean Marker Error{',Position' * 3}\n"
          "Frame,Time (Seconds),X,Y,Z,W,X,Y,Z,,X,Y,Z\n")
QUALISYS = ("NO_OF_FRAMES\t25\nNO_OF_CAMERAS\t8\nNO_OF_MARKERS\t2\nFREQUENCY\t50\nDESCRIPTION\t--\n"
            "TIME_STAMP\t2024-03-01, 10:02:11.120\t5621.1\nDATA_INCLUDED\t3D\nMARKER_NAMES\thand\tball\n")
UP = ("--up", "y")
EXPORTS = {
    "motive": (MOTIVE + lines("{k},{t},0,0,0,1,{x},{z},{back},0.1,7,8,9", 1000, "{k},{t}" + "," * 11), UP),
    "vicon": ("\ufeffTrajectories\n50\n,,Ann:hand,,,Ann:ball,,,\nFrame,Sub Frame,X,Y,Z,X,Y,Z\n"
              ",,mm,mm,mm,mm,mm,mm\n" + lines("{k},0,1,2,3,{x},{y},{z}", 1000, "{k},0,1,2,3,,,") + "\n", ()),
    "vicon after its devices": (
        "Devices\n1000\n,,Plate - Force,\nFrame,Sub Frame,Fx\n,,N\n1,0,3.5\n1,1,3.6\n\n"
        "Trajectories\n50\n,,A:m1,,,\nFrame,Sub Frame,X,Y,Z\n,,mm,mm,mm\n"
        + lines("{k},0,{x},{y},{z}", 1000), ()),
    "vicon objects": ("Objects\n50\n,,Global Angle toy:toy,,,,,\nFrame,Sub Frame,RX,RY,RZ,TX,TY,TZ\n"
                      ",,rad,rad,rad,mm,mm,mm\n" + lines("{k},0,0,0,0,{x},{y},{z}", 1000), ()),
    "qualisys": (QUALISYS + "Frame\tTime\thand X\thand Y\thand Z\tball X\tball Y\tball Z\t\n"
                 + lines("{k}\t{t}\t1\t2\t3\t{x}\t{y}\t{z}", 1000, "{k}\t{t}\t1\t2\t3" + "\t0.000" * 3), ()),
    "qualisys without times": (QUALISYS + lines("1\t2\t3\t{x}\t{y}\t{z}", 1000), ()),
    "qualisys by --map": (QUALISYS.replace("ball", "m2") + lines("1\t2\t3\t{x}\t{y}\t{z}", 1000),
                          ("--map", "x=m2 X", "--map", "y=m2 Y", "--map", "z=m2 Z")),
    "trc": ("PathFileType\t4\t(X/Y/Z)\ta.trc\nDataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits\n"
            "50\t50\t25\t1\tmm\nFrame#\tTime\tm1\t\t\n\t\tX1\tY1\tZ1\n\n"
            + lines("{k}\t{t}\t{x}\t{z}\t{back}", 1000), UP),
    "left-handed, in other units": ("stamp,a (cm),b (cm),c (cm),note\n" + lines("{ms},{x},{z},{y},ok", 100),
                                    ("--up", "y-left", "--map", "t=stamp (ms)", "--map", "x=a",
                                     "--map", "y=b", "--map", "z=c")),
    "flipped": ("Time,x,y,z\n" + lines("{t},{x},{back},{z}", gap="{t},NaN,NaN,NaN"), ("--map", "y=-y")),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_what_a_clean_file_does(carom, name):
    text, flags = EXPORTS[name]
    (row,), _ = fit(carom, BALL, text.replace("\n", "\r\n"), *DRAG, *flags)
    assert [float(row["ball.drag"]), *vector(row, "shot.velocity")] == approx([0.42, 5, 0.5, 2], abs=2e-4)


@pytest.mark.parametrize("head, separator, mark", [
    ("mass A\nt\tx\ty\tv_{x}\n", "\t", "."), (",mass A,,\nt,x,y,vx,\n", ",", "."),
    ("mass_A\nt;x;y;vx\n", ";", ","), ("mass_A\nt\tx\ty\tvx\n", "\t", ","), ("mass_A\nt x y vx\n", " ", "."),
    ("#multi:\n,ball,,hand,\nt,x,y,x,y\n", ",", "."),
])
def test_tracker_saves_a_plane_with_y_up(carom, head, separator, mark):
    path = fly([0, 0, 1], [5, 0, 2], TIMES)
    rows = [[f"{t:.6E}", f"{x:.6E}", f"{z:.6E}", "1" if t > 0 else ""] for t, (x, _, z) in zip(TIMES, path)]
    text = head + "".join(separator.join(row).replace(".", mark) + "\n" for row in rows)
    (row,), said = fit(carom, BALL, text, *DRAG, *UP)
    assert float(row["ball.drag"]) == approx(0.42, abs=2e-4) and row["se.shot.position.1"] == ""
    assert "--up y" not in said and "add --up y" in fit(carom, BALL, text, "--for", "ball.drag")[1]


def test_a_missing_unit_is_pointed_out(carom):
    data = "t,x,y,z\n" + lines("{t},{x},{y},{z}", 1000)
    assert '"x (mm)"' in fit(carom, BALL, data, "--for", "ball.drag")[1]


@pytest.mark.parametrize("data, flags, message", [
    ("t,x,y,z\n0,0,0,1\n0.1,1,0,1\n", DRAG, "data.csv:2: too few points"),
    ("t,x,y,z\n", DRAG, "data.csv: too few points"),
    (CLEAN + "0.1,0,0,0\n", DRAG, "data.csv:27: the time 0.1 is out of order"),
    (CLEAN + "9,0,oops,0\n", DRAG, 'data.csv:27: column "y"'),
    (CLEAN.replace("t,", "when,"), DRAG, 'data.csv:1: there is no column "t"'),
    (CLEAN.replace("y,", "x,"), DRAG, 'has 2 columns "x"'),
    (CLEAN.replace("x,", "x (kg),"), DRAG, 'cannot be given in "kg"'),
    (CLEAN, (*DRAG, "--by", "flight"), 'data.csv:1 has no column "flight"'),
    (CLEAN, (*DRAG, "--map", "x=X1"), 'data.csv:1 has no column "X1"'),
    (CLEAN, (*DRAG, "--map", "shot.speed=x"), "only with --match"),
    (CLEAN, (*DRAG, "--body", "bat"), 'no body "bat"'),
    (CLEAN, (*DRAG, "--save", "data.csv"), "--data"),
    (CLEAN, ("--for", "ball.darg"), "ball.drag"),
    (CLEAN, ("--for", "ball.buoyancy"), "cannot be fitted"),
    (CLEAN, ("--for", "ball.drag=0.8:0.2"), "LOW must be below HIGH"),
    (CLEAN, ("--for", "ball.drag=-1:1"), "from 0 to 10"),
    (CLEAN, ("--for", "ball.drag", "--each", "drag"), "named twice"),
    (CLEAN, ("--for", "ball.drag", "--match", "distance=x"), "not a number among the outcomes"),
    (CLEAN, ("--for", "ball.drag", "--match", "x=x:0"), "the SD of x"),
    (CLEAN, (), "fit needs --for"),
    (QUALISYS.replace("ball", "m2") + lines("1\t2\t3\t{x}\t{y}\t{z}"), DRAG, "It tracks hand, m2"),
    (MOTIVE + lines("{k},{t},0,0,0,1,{x},{z},{y}", gap="{k},{t},0,0,0,1,?,1,1"), DRAG, "data.csv:17"),
], ids=lambda value: value if isinstance(value, str) and "\n" not in value else "")
def test_bad_input_is_refused_with_its_place(carom, data, flags, message):
    assert message in fit(carom, BALL, data, *flags, "-o", "out.csv", status=2)[1]
    assert not (carom.folder / "out.csv").exists() and (carom.folder / "data.csv").read_text() == data
