import json
import re
import zipfile

import pytest

from sim.bundled_games import NAMES
from tests.helpers import ROOT, python

pytestmark = pytest.mark.slow

SCRIPT = """
import json, sim, urllib.request
sim.report("pillar", 10)
with sim.serve("pillar", 10, no_browser=True) as live:
    page = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(live.url).read().decode()
print(json.dumps([sim.__file__, sim.init("mine").written, page]))
"""


def test_a_wheel_built_from_the_sdist_runs_in_an_empty_folder(tmp_path):
    built = python("-m", "build", "--no-isolation", "--outdir", "dist", str(ROOT))
    assert built.returncode == 0, built.stderr
    (wheel,) = tmp_path.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall("site")
    assert (tmp_path / "site/sim/bundled/strategies/brawl/trained/expert.toml").exists()
    assert (tmp_path / "site/sim/bundled/constraints.txt").read_bytes() == (ROOT / "constraints.txt").read_bytes()
    package, written, page = json.loads(python("-c", SCRIPT, PYTHONPATH=str(tmp_path / "site")).stdout)
    assert "Pillar duel: live" in page and "keepLooking" in page
    assert package == str(tmp_path / "site/sim/__init__.py")
    assert written[-4:-1] == ["reports/balance.toml", "reports/baseline.json", ".github/workflows/nightly.yml"]
    assert written[:-4] == [
        path.relative_to(ROOT).as_posix()
        for part in ("cards", "strategies")
        for path in sorted(ROOT.glob(f"{part}/*/*.*"))
    ]


def test_only_a_games_own_folder_names_it():
    games = "|".join(NAMES)
    shared = [path for path in ROOT.glob("sim/**/*.py") if not path.is_relative_to(ROOT / "sim/bundled_games")]
    assert shared
    assert [path for path in shared if re.search(rf"\b({games})\b", path.read_text(encoding="utf-8"))] == []
