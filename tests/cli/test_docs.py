"""The README and the manual: their `sh` and `python` blocks run, and their links lead somewhere.

Blocks marked `console` or `text` are only shown, because they build, install or take long.
"""
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import CAROM, ROOT, release_only

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md",
         *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)


def blocks(page, language):
    return [text for marked, text in BLOCK.findall(page.read_text()) if marked == language]


def prose(page):
    return BLOCK.sub("", page.read_text())


def links(page):
    return re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose(page))


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def name_of(page):
    return page.name


@release_only
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh") or blocks(page, "python")],
                         ids=name_of)
def test_the_commands_run(page, tmp_path):
    if "gnuplot" in "".join(blocks(page, "sh")) and not shutil.which("gnuplot"):
        pytest.skip("environment.yml leaves out gnuplot, which would bring a desktop's libraries")
    if "studies" not in str(page.relative_to(ROOT)):  # a study needs nothing but the installed program
        shutil.copytree(ROOT / "scenarios", tmp_path / "scenarios")
    path = os.pathsep.join([str(Path(CAROM).parent), str(ROOT / "scripts"), os.environ["PATH"]])
    # `| head` ends the command before it with SIGPIPE, which is no failure.
    script = "set -uo pipefail\ntrap 'status=$?; ((status == 141)) || exit $status' ERR\nset -x\n"
    done = subprocess.run(["bash", "-c", script + "".join(blocks(page, "sh")) + "exit 0\n"], cwd=tmp_path,
                          env={**os.environ, "PATH": path}, stdin=subprocess.DEVNULL,
                          stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, text=True, timeout=300)
    assert done.returncode == 0, done.stderr[-2000:]
    if blocks(page, "python"):
        done = subprocess.run([sys.executable, "-c", "".join(blocks(page, "python"))], cwd=tmp_path,
                              env={**os.environ, "PYTHONPATH": str(Path(CAROM).parent / "python")},
                              capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr[-2000:]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_links_lead_somewhere(page):
    for target, anchor in links(page):
        if "://" in target:
            continue
        other = page.parent / target if target else page
        assert other.exists(), target
        assert not anchor or anchor in anchors(other), f"{target}#{anchor}"


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) <= {ROOT / target for target, _ in links(PAGES[0])}
