"""The man page and bash completion, held against --help."""
import re
import shutil
import subprocess

import pytest


def commands(carom):
    names = re.findall(r"^  ([a-z]+)  ", carom("--help").stdout.split("Commands:")[1], re.M)
    assert {"run", "golden"} <= set(names)
    return names


def flags(carom, command):
    text = carom(command, "--help").stdout.split("Examples:")[0]
    return set(re.findall(r"^ {2,10}(?:-\w, *)?(--[a-z-]+)", text, re.M))


def offered(carom, line):
    carom.write("carom.bash", carom("completion").stdout)
    script = 'source carom.bash; COMP_LINE=$1 COMP_POINT=${#1}; _carom; echo "${COMPREPLY[@]}"'
    done = subprocess.run(["bash", "-c", script, "bash", line], cwd=carom.folder, capture_output=True,
                          text=True, check=True)
    assert done.stderr == ""
    return set(done.stdout.split())


def test_every_command_and_flag_is_in_the_man_page_and_is_completed(carom):
    page = carom("man").stdout.replace("\\-", "-")
    sections = dict(part.split("\n", 1) for part in page.split("\n.SS carom ")[1:])
    assert list(sections) == commands(carom)
    assert offered(carom, "carom ") == {*sections, "--help", "--version"}
    for command, section in sections.items():
        known = flags(carom, command)
        assert set(re.findall(r"\\fB(--[a-z-]+)\\fR", section)) | {"--help"} == known
        assert offered(carom, f"carom {command} --") == known


@pytest.mark.parametrize("line, words", [
    ("carom gol", "golden"),
    ("carom init bask", "basketball"),
    ("carom golden ", "record verify"),
    ("carom golden --threads 2 -q v", "verify"),
    ("carom run a.json --set a=b:c --format j", "json jsonl"),
    ("carom run a.json --simd=o", "off"),
    ("carom run a.json --expect ", "made missed rate="),
    ("carom golden verify v", ""),  # a file, which is left to bash
    ("carom nonsense --", ""),
])
def test_completion(carom, line, words):
    assert offered(carom, line) == set(words.split())


@pytest.mark.skipif(not shutil.which("groff"), reason="needs groff")
def test_the_man_page_is_valid_troff(carom):
    done = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbu"], input=carom("man").stdout, text=True,
                          capture_output=True, check=True)
    assert done.stderr == ""
    assert "carom golden VERB PATH... [flags]" in done.stdout
