"""Awkward places to be installed and run."""

import json
import os
import shutil
from pathlib import Path

import pytest

import sim
from tests.helpers import PIG, ROOT, started, untimed

pytestmark = pytest.mark.slow

C_LOCALE = {"LANG": "C", "LC_ALL": "C", "PYTHONIOENCODING": "", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def finished(*arguments, **options):
    with started("-m", "sim", *arguments, **options) as process:
        said, errors = process.communicate()
    assert process.returncode == 0, errors
    return said


def test_a_read_only_install_in_a_cyrillic_folder_under_the_c_locale(tmp_path):
    site, desk = tmp_path / "моя программа", tmp_path / "мои игры"
    for part in ("sim", "cards", "strategies", "templates", "reports/balance.toml", "reports/baseline.json"):
        (site / part).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (ROOT / part).is_dir() else shutil.copy)(ROOT / part, site / part)
    desk.mkdir()
    shutil.copy(PIG, desk / "свинья.py")
    before = {path: path.stat().st_mtime_ns for path in site.rglob("*")}
    # Root could write there all the same, so the test is also that nothing tried to.
    options = {"cwd": desk, "env": C_LOCALE | {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}}
    for path in (site, *before):
        path.chmod(0o555)
    try:
        finished("init", "моя колода", **options)
        deck = ["--cards", "моя колода/cards/pillar"]
        assert "Win rate" in finished(
            "run", "pillar", "-n", "99", *deck, "--out", "прогон 1", "--records", "games", **options
        )
        finished("report", "прогон 1", "--out", "отчёт 1", **options)
        finished("run", "свинья.py", "-n", "9", "--out", "прогон 2", **options)
        finished("replay", "прогон 2", **options)
    finally:
        for path in (site, *before):
            path.chmod(0o755)
    assert {path: path.stat().st_mtime_ns for path in site.rglob("*")} == before
    saved = sim.load(desk / "прогон 1")
    assert saved.players.equals(sim.run("pillar", 99).players) and saved.records().collect().height == 99
    assert saved.cards == deck[1] and "прогон 1" in (desk / "отчёт 1/index.html").read_text("utf-8")


def test_two_first_runs_at_once():
    cold = {"BRAWLSIM_CACHE": os.fspath(Path("cache").absolute())}
    with started("-m", "sim", "run", PIG, "-n", "999", "--json", env=cold) as first:
        second = finished("run", PIG, "-n", "999", "--json", env=cold)
        both = [json.loads(said) | {"timing": 0} for said in (first.communicate()[0], second)]
    assert both == [untimed(sim.run(PIG, 999)) | {"timing": 0}] * 2
    assert len(list(Path("cache").glob("*.kernel"))) == 1
