"""Golden files as commit 6ea79ba wrote them. They are never recorded again."""
import shutil


def test_released_golden_files_verify_and_are_left_alone(carom):
    folder = shutil.copytree(carom.root / "tests/cli/fixtures/golden-v1", carom.folder / "old")
    before = {path: path.read_bytes() for path in folder.glob("*.golden")}
    assert len(before) == 8 and all(text.startswith(b"carom-golden-format 1\n") for text in before.values())
    assert carom("golden", "verify", "old").stdout.count("ok ") == 8
    assert carom("golden", "record", "old").stdout.count("unchanged") == 8
    assert before == {path: path.read_bytes() for path in before}


def test_a_released_golden_file_is_updated_on_request(carom):
    folder = shutil.copytree(carom.root / "tests/cli/fixtures/golden-v1", carom.folder / "old")
    carom.write("before", (folder / "noisy.golden").read_bytes())
    carom("golden", "record", "old/noisy.json", "--update")
    assert (folder / "noisy.golden").read_text().startswith("carom-golden-format 2\n")
    carom("diff", "before", "old/noisy.golden")
    report = carom("diff", "old/table.golden", "old/noisy.golden", status=1).stdout
    assert "format 1 cannot tell" in report and "nothing in the input" not in report


def test_a_released_wind_up_is_verified_as_it_was_drawn_and_a_real_change_still_fails(carom):
    folder = shutil.copytree(carom.root / "tests/cli/fixtures/golden-v1", carom.folder / "old")
    assert "without player.clears_head" in carom("golden", "verify", "old/player.json").stdout
    (folder / "player.json").write_text((folder / "player.json").read_text().replace("1.9", "1.91"))
    carom("golden", "verify", "old/player.json", status=1)
