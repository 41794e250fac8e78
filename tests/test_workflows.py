import os
import re
import shutil
import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path

import pytest
import yaml

import sim
from tests.helpers import PIG, ROOT

pytestmark = pytest.mark.slow

WORKFLOWS = [*ROOT.glob(".github/workflows/*.yml"), ROOT / "templates" / "nightly.yml"]
FIRST_ON_NODE_24 = {"checkout": 5, "setup-python": 6, "cache": 5, "upload-artifact": 6}


@pytest.mark.parametrize("path", WORKFLOWS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_no_action_is_on_a_retired_node(path):
    used = re.findall(r"uses: actions/([\w-]+)\S*@v(\d+)", path.read_text())
    assert used and all(int(version) >= FIRST_ON_NODE_24[action] for action, version in used)


def test_the_workflow_has_the_systems_and_pythons_that_the_readme_names():
    matrix = yaml.safe_load((ROOT / ".github/workflows/tests.yml").read_text())["jobs"]["other-systems"]["strategy"][
        "matrix"
    ]
    assert [system.partition("-")[0] for system in matrix["system"]] == ["windows", "macos"]
    assert f"Python {matrix['python'][0]} to {matrix['python'][-1]}" in (ROOT / "README.md").read_text("utf-8")
    oldest, newest = matrix["python"][0], int(matrix["python"][-1].removeprefix("3."))
    assert f'requires-python = ">={oldest},<3.{newest + 1}"' in (ROOT / "pyproject.toml").read_text("utf-8")


def test_other_systems_run_tests_that_exist_and_need_no_posix():
    job = yaml.safe_load((ROOT / ".github/workflows/tests.yml").read_text())["jobs"]["other-systems"]
    named = [ROOT / word for word in job["steps"][-1]["run"].split() if word.startswith("tests/")]
    files = [file for path in named for file in (path.rglob("test_*.py") if path.is_dir() else [path])]
    tests = [test for file in files for test in file.read_text("utf-8").split("\n\n\n") if "def test_" in test]
    assert tests and not [file.name for file in files if b"import pty" in file.read_bytes()]
    assert [test for test in tests if "send_signal" in test and "@needs_signals" not in test] == []


def test_inits_workflow_gates_and_reports_on_a_designers_own_game():
    sim.init(".")
    workflow = yaml.safe_load(Path(".github/workflows/nightly.yml").read_text())
    watched = workflow[True]["pull_request"]["paths"]  # YAML reads `on` as true.
    for edited in ("pig.py", "my games/pig.py", "my games/cards/pig/cards.csv"):
        assert any(fnmatch(edited, pattern) for pattern in watched)

    Path("my games").mkdir()
    shutil.copy(PIG, "my games")
    Path("reports/balance.toml").write_text('\ufeffbudget = 2000\n["my games/pig.py"]\nrounds = [1, 2]\n', "utf-8")
    # The bundled games' reports take minutes, so the step is run with one of them in place of all.
    (step,) = (step["run"] for step in workflow["jobs"]["balance"]["steps"] if "brawlsim gate" in step.get("run", ""))
    script = step.replace("report all", "report pillar").replace("brawlsim report", "brawlsim report -n 50")
    env = os.environ | {"PYTHONPATH": str(ROOT), "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-ec", script], env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 1, done.stderr
    assert "pig" in Path("reports/gate/summary.md").read_text("utf-8")
    assert "Pig" in Path("reports/latest/pig/index.html").read_text("utf-8")
