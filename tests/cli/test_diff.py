import itertools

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
    assert "no column in common but run" in diff(OUTCOMES, "run,X_m\n0,1\n1,2\n2,100\n", status=2)


def test_an_ambiguous_number_matches_only_its_own_spelling(diff):
    table = 'run,who\n0,"1,234"\n1,Bo\n'
    assert "match" in diff(table, table)
    assert "ambiguous" in diff(table, "run,who\n0,1234\n1,Bo\n", status=2)
