"""carom-plot: spreads, landings, colours, units, and the views with depth."""
import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, SANITIZED
from matplotlib.colors import to_rgb
from plotting import FREE_THROW, column, drawn, labels, module, plot_fixture  # noqa: F401

pytestmark = pytest.mark.skipif(SANITIZED, reason="it tests Python, which no sanitizer sees")
SMALL = ["--dpi", 30, "-o", "p.png"]
FOOT, INCH, MPH = 0.3048, 0.0254, 0.44704
CLEAN = "shot.speed,made,missed\n7.0,10,90\n7.1,40,60\n7.2,80,20\n"
CAMERA = {"position": [3, -8, 1.7], "look": [0, 1, 0.2], "controls": [{"t": 0, "tilt_cw": 10}]}


def legend(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


def color_at(figure, x, y):
    image = drawn(figure, "solids")
    left, right, low, high = image.get_extent()
    pixels = image.get_array()
    return pixels[int((y - low) / (high - low) * len(pixels)),
                  int((x - left) / (right - left) * pixels.shape[1])]


@pytest.mark.parametrize("saved", [CLEAN.replace(",", ";"), "Evening practice\n\n" + CLEAN,
                                   CLEAN + "n/a,1,1\n", CLEAN.encode("utf-16")],
                         ids=["semicolons", "title", "n/a", "utf-16"])
def test_a_table_as_people_save_it_gives_the_clean_picture(carom, plot, saved):
    plot("rate", carom.write("a.csv", CLEAN), "-o", "a.svg")
    plot("rate", carom.write("b.csv", saved), "-o", "b.svg")
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()


def test_a_word_among_a_paths_numbers_is_named(carom, plot):
    message = plot("rate", carom.write("t.csv", CLEAN + "fast,1,1\n"), *SMALL, status=2)
    assert 'row 4, column shot.speed: found "fast"' in message


def test_kept_text_loses_only_the_spreadsheet_apostrophe(carom, plot):
    carom.write("t.csv", "who,shot.speed\n=A,7\n-left,7.1\n'tis,7.2\n")
    carom("run", FREE_THROW, "--table", "t.csv", "--keep", "who", "--samples", 1, "-o", "o.csv")
    assert "'=A" in Path("o.csv").read_text()
    ticks = plot("hist", "o.csv", "--x", "who", *SMALL).axes[0].get_xticklabels()
    assert [tick.get_text() for tick in ticks] == ["=A", "-left", "'tis"]


@pytest.mark.parametrize("league, width, length, baseline", [("nba", 50 * FOOT, 94 * FOOT, 63 * INCH),
                                                             ("fiba", 15, 28, 1.575)])
def test_the_court_is_the_leagues(carom, plot, league, width, length, baseline):
    figure = plot("landings", carom.write("s.json", {"kind": "basketball", "league": league}), *SMALL)
    points = np.vstack(drawn(figure, "markings").get_segments())
    assert [*np.ptp(points, axis=0), points[:, 0].min()] == pytest.approx([length / 2, width, -baseline])


def test_a_path_reaches_every_bounce_and_without_a_goal_misses_nothing(carom, plot):
    batch = [ROOT / "scenarios/ball/bounce.json", "--set", "sim.fps=3"]
    carom("run", *batch, "--frames", "f.csv", "--events", "e.csv", "-o", "o.csv")
    impacts = (pd.read_csv("e.csv")["event"] == "impact").sum()
    for inputs in (batch, ["f.csv", "e.csv", "o.csv"]):
        figure = plot("paths", *inputs, "--view", "side", *SMALL)
        assert legend(figure) == ["runs (1)"]
        assert np.isclose(drawn(figure, "runs").get_segments()[0][:, 1], 0.1194).sum() >= impacts > 10


def test_a_histogram_has_numpys_counts_in_the_units_shown(carom, plot):
    carom("run", FREE_THROW, "--samples", 300, "-o", "o.csv")
    rows = pd.read_csv("o.csv")
    figure = plot("hist", "o.csv", "--x", "apex", "--bins", 9, "--color-by", "result",
                  "--units", "imperial", *SMALL)
    counts, edges = np.histogram(rows["apex"] / FOOT, 9)
    stacks = figure.axes[0].containers
    assert list(sum(stack.datavalues for stack in stacks)) == list(counts)
    assert [bar.get_x() for bar in stacks[0]] == pytest.approx(edges[:-1])
    assert labels(figure)[0] == "apex (ft)"
    assert set(legend(figure)) == {f"{word} ({n})" for word, n in rows["result"].value_counts().items()}


@pytest.mark.parametrize("cells, centers, counts", [("0 0 1 3", [0, 1, 2, 3], [2, 1, 0, 1]),
                                                    ("2.5 2.5", [2.5], [2]),
                                                    ("7.1 7.2 7.3 7.3", [7.1, 7.2, 7.3], [1, 1, 2])])
def test_counts_and_sweeps_have_a_bar_for_each_value(carom, plot, cells, centers, counts):
    table = carom.write("t.csv", "run,a\n" + "".join(f"0,{cell}\n" for cell in cells.split()))
    bars, = plot("hist", table, "--x", "a", *SMALL).axes[0].containers
    assert [bar.get_center()[0] for bar in bars] == pytest.approx(centers) and list(bars.datavalues) == counts


def test_a_scatter_places_and_colours_each_row(carom, plot):
    rows = carom.table(FREE_THROW)
    figure = plot("scatter", FREE_THROW, "--x", "speed", "--y", "entry_depth", "--color-by", "apex",
                  "--units", "imperial", *SMALL)
    dots = drawn(figure, "runs")
    assert labels(figure) == ("speed (mph)", "entry_depth (in)")
    assert np.asarray(dots.get_offsets()) == pytest.approx(
        np.column_stack([column(rows, "speed") / MPH, column(rows, "entry_depth") / INCH]))
    assert list(np.argsort(dots.get_facecolors()[:, 1])) == list(np.argsort(column(rows, "apex")))


def test_landings_are_dots_and_then_a_density_that_loses_no_run(carom, plot):
    made = [row for row in carom.table(FREE_THROW) if row["made"] == "1"]
    figure = plot("landings", FREE_THROW, "--units", "imperial", *SMALL)
    assert drawn(figure, "made").get_xdata() == pytest.approx(column(made, "x") / FOOT)
    rows = pd.DataFrame(np.random.default_rng(1).normal(size=(6000, 2)), columns=["x", "y"])
    assert np.nansum(drawn(module("pictures").landings(rows).figure, "density").get_array()) == 6000


def test_sensitivity_puts_the_largest_gain_on_top(carom, plot):
    table = carom.write("t.csv", "path,rate_without,gain,rate_alone\na.b,0.5,-0.01,1\nc.d,0.8,0.3,0.6\n")
    axes = plot("sensitivity", table, *SMALL).axes[0]
    assert [tick.get_text() for tick in axes.get_yticklabels()] == ["c.d", "a.b"] and axes.yaxis_inverted()
    assert axes.containers[0].datavalues == pytest.approx([30, -1])


def test_the_camera_view_puts_the_ball_at_its_pixels(carom, plot):
    carom.write("s.json", {"kind": "basketball", "camera": CAMERA, "sim": {"fps": 60}})
    ball = [row for row in carom.table("s.json", table="--frames") if row["body"] == "ball"][:30]
    figure = plot("paths", "s.json", "--view", "camera", *SMALL)
    assert drawn(figure, "made").get_segments()[0][:30] == pytest.approx(
        np.column_stack([column(ball, "px"), column(ball, "py")]))
    assert (figure.axes[0].get_xlim(), figure.axes[0].get_ylim()) == ((0, 1280), (720, 0))


@pytest.mark.parametrize("view", ["oblique", "camera"])
def test_each_pixel_shows_the_nearest_face(carom, plot, view):
    """A wall whose middle is far away hides a ball behind its near end, which passes the camera."""
    scene = json.loads(carom("export", carom.write("s.json", {
        "kind": "ball", "camera": {"position": [11, -3, 2], "look": [-2, 3, -1]},
        "shot": {"position": [0, 5, 1]},
        "obstacles": [{"shape": "box", "center": [0, 0, 1], "size": [40, 0.2, 4]},
                      {"shape": "sphere", "center": [8.5, 0.8, 0.7], "radius": 0.5},
                      {"shape": "sphere", "center": [7, -1, 1], "radius": 0.5}]})).stdout)
    parts = scene["fixed"][-3:]
    for part, color in zip(parts, ("red", "lime", "blue")):
        part["color"] = color
    pictures = module("pictures")
    parsed = pictures.parse_scene("scene", json.dumps(scene).encode())
    figure = pictures.landings(pd.DataFrame({"x": [0], "y": [0]}), parsed, view=view).figure
    project = module("views").view_named(view, parsed, pictures.Units()).project
    for part, color in zip(parts[1:], ("red", "blue")):
        assert np.argmax(color_at(figure, *project(np.array(part["center"])))[:3]) == np.argmax(to_rgb(color))


def test_pictures_draw_categorical_frames_on_the_callers_axes(carom, plot):
    frames, outcomes, events = (
        pd.read_csv(io.StringIO(carom("run", FREE_THROW, flag, "-").stdout),
                    dtype=dict.fromkeys(["body", "event", "result"], "category"))
        for flag in ("--frames", "-o", "--events"))
    pictures, figure = module("pictures"), module("style").Figure()
    left, right = figure.subplots(2)
    assert pictures.paths(frames, outcomes, events, color_by="result", ax=left) is left
    assert pictures.hist(outcomes, "result", ax=right) is right
    assert len(left.get_legend().get_texts()) == outcomes["result"].nunique() and not figure.legends
    with pytest.raises(ValueError, match="no column apx"):
        pictures.hist(outcomes, "apx")


@pytest.mark.parametrize("args, message", [
    (["hist"], "name a column with --x"),
    (["scatter", "--x", "apex"], "with --x and --y"),
    (["hist", "--x", "apx"], "has no column apx"),
    (["hist", "--x", "board_y", "--set", "board=false"], "no row has a value for board_y"),
    (["paths", "--color-by", "colour"], "has no column colour"),
    (["paths", "--view", "camera"], "needs a scenario that has a camera"),
])
def test_refusals_name_the_cause(plot, args, message):
    assert message in plot(*args, FREE_THROW, *SMALL, status=2)


@pytest.mark.parametrize("name", ["o.csv", "o.json", "o.jsonl"])
def test_caroms_own_tables_are_drawn_where_it_is_not_installed(carom, plot, monkeypatch, name):
    carom("run", FREE_THROW, "-o", name)
    apexes = [row["apex"] for row in carom.table(FREE_THROW) if row["made"] == "1"]
    monkeypatch.setattr(module("program").shutil, "which", lambda *args, **keywords: None)
    figure = plot("scatter", name, "--x", "apex", "--y", "time", *SMALL)
    assert drawn(figure, "made").get_xdata() == pytest.approx([*map(float, apexes)])


def test_a_scenario_alone_is_asked_for_its_gains_and_for_the_runs_that_pass_a_test(carom, plot):
    gains = pd.read_csv(io.StringIO(carom("sensitivity", FREE_THROW, "--samples", 100).stdout))["gain"]
    bars, = plot("sensitivity", FREE_THROW, "--samples", 100, *SMALL).axes[0].containers
    assert bars.datavalues == pytest.approx(100 * gains.to_numpy())
    missed = sum(row["made"] == "0" for row in carom.table(FREE_THROW))
    assert legend(plot("paths", FREE_THROW, "--where", "made=0", *SMALL)) == [f"missed ({missed})"]
