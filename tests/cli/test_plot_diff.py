import numpy as np
import pytest
from conftest import SANITIZED
from plotting import drawn, plot_fixture  # noqa: F401

pytestmark = pytest.mark.skipif(SANITIZED, reason="it tests Python, which no sanitizer sees")


def test_both_tables_and_their_gap(carom, plot):
    carom.write("ours.csv", "run,t,body,z\n0,0,ball,0\n0,2,ball,4\n")
    carom.write("log.csv", "time;height (cm)\n0,5;100\n1;250\n2;300\n")
    flags = "--map t=time --map y=height --up y --align t --atol 0.1".split()
    figure = plot("diff", "ours.csv", "log.csv", *flags, "-o", "gap.png")
    assert drawn(figure, "first").get_xydata().tolist() == [[0.5, 1], [1, 2], [2, 4]]
    assert list(drawn(figure, "second").get_ydata()) == [1, 2.5, 3]
    assert list(drawn(figure, "gap").get_ydata()) == [0, 0.5, -1]
    assert [axes.get_ylabel() for axes in figure.axes] == ["z (m)", "gap (m)"]
    assert "nothing to compare" in plot("diff", "ours.csv", "log.csv", "-o", "gap.png", status=2)
    assert "two tables" in plot("diff", "ours.csv", "-o", "gap.png", status=2)


def test_no_line_joins_two_bodies(carom, plot):
    carom.write("a.csv", "t,body,x\n0,ball,1\n0,kart,5\n1,ball,2\n1,kart,6\n")
    line = drawn(plot("diff", "a.csv", "a.csv", "-o", "gap.svg"), "first")
    np.testing.assert_array_equal(line.get_ydata(), [1, 2, np.nan, 5, 6])


def test_a_scenario_that_fails_its_expectation_is_still_drawn(carom, plot):
    assert plot("arrivals", carom.write("s.json", {"kind": "basketball", "expect": "missed"}), "-o", "a.svg")
