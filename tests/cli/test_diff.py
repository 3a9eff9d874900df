import itertools

import numpy as np
import pytest

OUTCOMES = "run,made,result,x\n0,1,swish,1\n1,0,rim_out,2\n2,1,rim_in,100\n"


@pytest.fixture
def diff(carom):
    def compare(a, b, *args, status=0):
        done = carom("diff", carom.write("a", a), carom.write("b", b), *args, status=status)
        return done.stdout + done.stderr
    return compare


@pytest.mark.parametrize("table", ["-o", "--frames", "--events", "--summary"])
def test_a_table_matches_itself_in_every_format(carom, table):
    carom.write("s.json", {"kind": "basketball", "keep": ["who"],
                           "table": [{"speed": 7.3, "who": "=A1"}, {"speed": 3, "who": 'x,"y"'}]})
    names = ["t.csv", "t.json", "t.jsonl"]
    for name in names:
        carom("run", "s.json", table, name)
    for a, b in itertools.combinations(names, 2):
        report = carom("diff", a, b).stdout
        assert "match" in report and "not compared" not in report


def test_the_report(diff):
    changed = "run,made,result,x\n0,1,swish,1\n1,1,rim_in,2.5\n2,0,rim_out,103\n"
    assert diff(OUTCOMES, changed, "--scenario", "s.json", status=1).splitlines() == [
        "the tables differ in 2 rows: a has 3 rows and b has 3",
        "  first:   run 1, column made: 0 in a, 1 in b, off by 1 (a:3, b:3)",
        "  largest: run 2, column x: 100 in a, 103 in b, off by 3 (a:4, b:4)",
        "  2 outcomes flipped: 1 from made to missed, 1 from missed to made",
        "  rerun:   carom run s.json --runs 1",
    ]


@pytest.mark.parametrize("flags,status", [
    ([], 1), (["--atol", 0.5], 0), (["--atol", 0.49], 1), (["--rtol", 0.005], 0), (["--rtol", 0.004], 1),
    (["--atol", 0.2, "--rtol", 0.004], 0)])
def test_tolerances(diff, flags, status):
    diff(OUTCOMES, OUTCOMES.replace("100", "100.5"), *flags, status=status)


@pytest.mark.parametrize("old,new", [("0,1,", "0,0,"), ("swish", "bank_in"), ("100", ""), ("100", "nan"),
                                     ("2,1,rim_in,100\n", "")])
def test_what_no_tolerance_hides(diff, old, new):
    diff(OUTCOMES, OUTCOMES.replace(old, new), "--atol", 1e9, status=1)


def test_long_identifiers_are_compared_exactly(diff):
    diff("id\n9007199254740992\n", "id\n9007199254740993\n", status=1)


def test_an_extra_frame_shifts_no_later_run(diff):
    frames = "run,t,body,x\n0,0,ball,1\n{}1,0,ball,3\n1,1,ball,4\n"
    report = diff(frames.format(""), frames.format("0,1,ball,2\n"), status=1)
    assert "differ in 1 row" in report and "run 0, t = 1, body ball, a row that is there only in b" in report
    assert "--runs 0 --frames -" in report


def test_another_engines_export(diff):
    ours = "run,t,body,x,z\n0,0,ball,4,2.13\n0,0.5,ball,1.75,3.7\n"
    theirs = "My engine\n\nZ [cm];T (ms);x;energy\n213;0;4;1\n370;500;1,75;1\n"
    report = diff(ours, theirs)
    assert "only in a: run, body" in report and "only in b: energy" in report
    diff(ours, theirs.replace("370", "371"), status=1)
    diff(ours, theirs.replace("370", "371"), "--columns", "t,x")
    assert "no column \"body\"" in diff(ours, theirs, "--columns", "body", status=2)
    assert "unit" in diff(ours, theirs.replace("cm", "cubit"), status=2)


def test_tables_that_cannot_be_compared(carom, diff):
    assert "no column in common" in diff("a\n1\n", "b\n1\n", status=2)
    assert "b:3: " in diff(OUTCOMES, OUTCOMES.replace("rim_out,", ""), status=2)
    diff(OUTCOMES, "", status=2)
    diff(OUTCOMES, "[]", status=1)
    carom("diff", "-", "a", stdin=OUTCOMES)
    carom("diff", "-", "-", stdin=OUTCOMES, status=2)


def test_run_numbers_alone_are_no_match(diff):
    assert "no column in common but run" in diff(OUTCOMES, "run,posX\n0,1\n1,2\n2,100\n", status=2)


def test_an_ambiguous_number_matches_only_its_own_spelling(diff):
    table = 'run,who\n0,"1,234"\n1,Bo\n'
    assert "match" in diff(table, table)
    assert "ambiguous" in diff(table, "run,who\n0,1234\n1,Bo\n", status=2)


@pytest.mark.parametrize("a, b", [
    ("t,x\n0,1\n", "t,pos_x\n0,2\n"), ("time,x\n0,1\n", "Time (s),pos_x\n0,2\n"),
    ("run,t,body,x\n0,0,ball,1\n", "run,t,body\n0,0,ball\n"), ("t,x\n", "t,x\n"), ("[]", "[]"),
    ("t,x,px\n0,1,\n", "t,pos_x,px\n0,2,\n")])
def test_a_comparison_of_nothing_is_refused(diff, a, b):
    assert "nothing to compare" in diff(a, b, status=2)


def test_a_repeated_column_is_refused_only_if_it_is_unclear(diff):
    twice = "x,note,note\n1,a,b\n"
    diff("x\n1\n", twice)
    diff(twice, twice.replace("b", "c"), status=1)
    assert "duplicate" in diff("x,note\n1,a\n", twice, status=2)


def test_times_alone_can_be_asked_for(diff):
    diff("t,x\n0,1\n", "t,pos_x\n0,2\n", "--columns", "t")
    diff(OUTCOMES.replace(",x", ",time"), "time\n1\n2\n100\n")


@pytest.mark.parametrize("a, b, off", [("x (cm)\n100\n", "x (mm)\n1010\n", 1),
                                       ("x (cm)\n100\n", "x\n1.01\n", 0.01),
                                       ("x\n1\n", "x (cm)\n101\n", 0.01)])
def test_a_tolerance_is_in_the_unit_that_the_help_names(carom, diff, a, b, off):
    diff(a, b, "--atol", 1.1 * off)
    diff(a, b, "--atol", 0.9 * off, status=1)
    assert "first table's unit if both headers name one" in " ".join(carom("diff", "--help").stdout.split())


def test_a_column_has_its_own_tolerance(diff):
    a, b = "t,x,z\n0,1,1\n0.5,2,2\n1,3,3\n", "t,x,z\n0,1,1\n0.5,2.25,2\n1,3.5,4\n"
    diff(a, b, "--atol", "Z=1", "--atol", 0.5)
    report = diff(a, b, "--atol", "x=0.1", "--atol", 1, "--columns", "x,z", status=1)
    assert "first part at t = 0.5" in report and "column z" not in report
    assert diff(a, b, status=1).count("largest:") == 2
    diff(a, b, "--until", 0.5, "--atol", "x=0.25")
    assert "nothing to compare" in diff(a, b, "--until", -1, status=2)
    assert 'no column "zz"' in diff(a, b, "--atol", "zz=1", status=2)


def test_columns_are_mapped_by_name_sign_and_unit(diff):
    ours, theirs = "x,z\n1,2\n", "x,depth (cm),height\n7,-100,2\n"
    assert "only in b: x" in diff(ours, theirs, "--map", "x=-depth", "--map", "z=Height")
    diff(ours, theirs, "--map", "x=depth (cm)", "--map", "z=height", status=1)
    diff(ours, "z,x\n1,2\n", "--map", "x=z", "--map", "z=x")
    assert 'no column "hight"' in diff(ours, theirs, "--map", "z=hight", status=2)
    assert 'no column "zed"' in diff(ours, theirs, "--map", "zed=height", status=2)


@pytest.mark.parametrize("up, axes", [("y", [[1, 0, 0], [0, 0, 1], [0, -1, 0]]),
                                      ("y-left", [[1, 0, 0], [0, 0, 1], [0, 1, 0]])])
def test_a_spin_turns_so_that_it_still_carries_its_point(diff, up, axes):
    def table(place, velocity):
        cells = [*place, *velocity, *np.cross(place, velocity)]
        return "x,y,z,vx,vy,vz,wx,wy,wz\n" + ",".join(map(str, cells)) + "\n"
    place, velocity = np.array([1, 2, 3]), np.array([5, -7, 11])
    theirs = table(axes @ place, axes @ velocity)
    assert "9 columns" in diff(table(place, velocity), theirs, "--up", up)
    diff(table(place, velocity), theirs, status=1)


def line(times, header="t,x"):
    return header + "\n" + "".join(f"{t},{3 * t + 1}\n" for t in times)


def test_the_first_table_is_interpolated_at_the_seconds_times(diff):
    ours, flags = line([0, 0.5, 1, 2]), ["--align", "t", "--atol", 1e-12]
    assert "from 0.1 to 1.9, at 3 of the 4 rows" in diff(ours, line([0.1, 0.7, 1.9, 2.1]), *flags)
    diff(ours, "t (ms),x\n250,1.75\n2000,7\n", *flags)
    bent = line([0.1, 0.7]) + "1.25,9\n"
    assert "first part at t = 1.25" in diff(ours, bent, *flags, status=1)
    diff(ours, bent, *flags, "--until", 1)
    diff(ours, line([0, 2]) + "1.5,\n", *flags, status=1)
    assert "a:4: " in diff(line([0, 1, 0.5]), ours, *flags, status=2)
    assert "b:3: " in diff(ours, "t,x\n0,1\nsoon,2\n", *flags, status=2)


@pytest.mark.parametrize("times", [[1.8, 2, 5], [3, 4], [0, 0.1], [1], []])
def test_times_that_barely_overlap_fail(diff, times):
    assert "barely overlap" in diff(line([0, 1, 2]), line(times), "--align", "t", "--atol", 1, status=1)


def test_runs_and_bodies_are_aligned_apart(diff):
    def frames(runs):
        return "run,t,body,x\n" + "".join(f"{run},{t},camera,9\n{run},{t},ball,{3 * t + 1 + run}\n"
                                          for run in runs for t in (0, 1))
    assert 'the body "ball"' in diff(frames([0]), line([0, 0.5, 1]), "--align", "t")
    assert "--runs" in diff(frames([0, 1]), line([0, 1]), "--align", "t", status=2)
    diff(frames([0, 1]), frames([1, 0]), "--align", "t")
    assert "in run 1" in diff(frames([0, 1]), frames([0]), "--align", "t", status=1)


@pytest.mark.parametrize("engine, kept, head_start, tolerance", [
    ("ode", 0.995, 1 / 0.995, 1e-9), ("bullet", 0.7**(1 / 60), 1, 2e-5)])
def test_the_log_of_a_game_engine(carom, engine, kept, head_start, tolerance):
    carom.write("s.json", {
        "kind": "ball", "world": {"air_density": 0, "gravity": 9.81},
        "ball": {"linear_damping": (1 - kept) * 60},
        "shot": {"position": [0, 0, 1.5], "velocity": [head_start * part for part in (6, 2, 9)]},
        "sim": {"integrator": "semi_implicit", "step": 1 / 60, "fps": 180, "max_time": 3}})
    carom("run", "s.json", "--frames", "ours.csv")
    names = "--map t=time --map x=posX --map y=posY --map z=posZ --align t".split()
    command = ["diff", "ours.csv", carom.root / f"tests/cli/fixtures/{engine}-flight.csv", *names]
    assert "121 rows, 3 columns" in carom(*command, "--up", "y", "--atol", tolerance).stdout
    carom(*command, "--up", "y-left", "--atol", 1, "--report", "r.md", status=1)
    assert "column y" in (carom.folder / "r.md").read_text()


@pytest.mark.parametrize("a, b", [("t,x_m,y_m,z_m", "t,x_m,y_m,height"), ("t,x,y,z_mm", "t,x,y,height"),
                                  ("time,x,speed,z", "time,posX,speed,posZ")])
def test_a_part_with_a_unit_or_under_another_clock_is_not_left_unpaired(carom, a, b):
    files = carom.write("a.csv", a + "\n0,1,2,3\n"), carom.write("b.csv", b + "\n0,1,2,9\n")
    assert "is paired with" in carom("diff", *files, status=2).stderr


def test_a_numbered_quaternion_equals_its_negative(carom):
    carom("diff", carom.write("a.csv", "t,q0,q1,q2,q3\n0,0.6,0.8,0,0\n"),
          carom.write("b.csv", "t,q0,q1,q2,q3\n0,-0.6,-0.8,0,0\n"))


def test_a_log_whose_clock_was_already_running(diff):
    log = "t,x\n" + "".join(f"{12.25 + t},{3 * t + 1}\n" for t in (0, 0.5, 1))
    assert "--start first" in diff(line([0, 1]), log, "--align", "t", status=1)
    for start in ("first", "12.25", "12250ms"):
        assert "at 3 of the 3 rows" in diff(line([0, 1]), log, "--align", "t", "--start", start)
    diff(line([0, 1]), log, "--align", "t", "--start", "12.2", status=1)
    assert "needs --align" in diff(line([0, 1]), log, "--start", "first", status=2)
