"""Two tables of shots against a separate, slow implementation of the same ball model."""
import numpy
import pytest
from balls import play


@pytest.fixture(params=["free-throws", "field-goals"])
def shots(carom, request):
    rows = play(carom, carom.root / f"tests/reference/{request.param}.json")
    assert len(rows) == 1000
    rows["error"] = numpy.hypot(rows.x - rows.expect_x, rows.y - rows.expect_y)
    rows["untouched"] = rows.expect_rim_hits + rows.expect_board_hits == 0
    return rows


def test_shots_that_only_bounce_agree(shots):
    rows = shots[shots.expect_lasting == 0]
    assert (rows.made == rows.expect_made).mean() >= 0.999
    same_hits = (rows.rim_hits == rows.expect_rim_hits) & (rows.board_hits == rows.expect_board_hits)
    assert same_hits.mean() >= 0.995
    assert (rows.error[~rows.untouched] <= 1e-3).mean() >= 0.99


def test_untouched_shots_agree_to_ten_microns(shots):
    rows = shots[shots.untouched]
    assert rows.error.max() <= 1e-5
    assert (rows.time - rows.expect_time).abs().max() <= 1e-5


def test_shots_that_roll_on_the_ring_agree(shots):
    rows = shots[shots.expect_lasting == 1]
    assert (rows.made == rows.expect_made).mean() >= 0.95
    assert rows.error.median() < 5e-3
