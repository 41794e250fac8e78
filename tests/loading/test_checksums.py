import json
import random
import shutil
from pathlib import Path

import pytest

import sim
from tests.helpers import ROOT, complaint, untimed

STORED = ROOT / "tests" / "stored"
PARTS = [f"records/{kind}/0000000000000.parquet" for kind in ("games", "rounds")]


def everything():
    result = sim.load("run")
    return result.to_dict(), [result.records(kind).collect().rows() for kind in ("games", "rounds")]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["manifest.json", "tallies.json", "result.json", *PARTS])
def test_no_flipped_bit_gives_other_rows_in_silence(name):
    sim.run("fudge", 40, out="run", records="rounds", seed=3)
    if name == "tallies.json":
        Path("run/result.json").unlink()  # So that the figures come from the tallies.
    path, rng, right, refused = Path("run", name), random.Random(name), everything(), 0
    whole = path.read_bytes()
    for _ in range(100):
        damaged = bytearray(whole)
        damaged[rng.randrange(len(whole))] ^= 1 << rng.randrange(8)
        path.write_bytes(damaged)
        try:
            assert everything() == right
        except sim.BadInput as error:
            refused += f"{path}: is damaged" in str(error)
    assert refused >= 90  # A few flips change only a space, or a float's seventeenth digit.


@pytest.mark.parametrize("name", ["tallies.json", "result.json"])
def test_a_checksum_cannot_be_lost_but_spacing_does_not_count(name):
    ran = sim.run("qi", 20, out="run")
    document = json.loads(Path("run", name).read_bytes())
    Path("run", name).write_text(json.dumps(document, indent=3), newline="\r\n")
    assert untimed(sim.load("run")) == untimed(ran)
    del document["checksum"]
    Path("run", name).write_text(json.dumps(document))
    assert f"{name}: is damaged or was edited (its checksum" in complaint(sim.load, "run")


def test_a_resume_mends_the_result_but_builds_on_no_damaged_records():
    ran = sim.run("qi", 20, out="run", records="games")
    Path("run/result.json").write_text("{}")
    sim.run("run", resume=True)
    assert untimed(sim.load("run")) == untimed(ran)
    sim.run("run", 30, resume=True)
    Path("run", PARTS[0]).write_bytes(b"?" + Path("run", PARTS[0]).read_bytes()[1:])
    assert "its checksum does not match" in complaint(sim.run, "run", 40, resume=True)


def test_the_stored_run_with_checksums():
    shutil.copytree(STORED / "1-checksums" / "run", "run")
    stored, result = json.loads(Path("run/result.json").read_bytes()), sim.load("run")
    winners = result.records().collect()["winner"]
    assert result.games == len(winners) == 40 and result.records("rounds").collect()["game"].n_unique() == 40
    assert [(winners == one["name"]).sum() for one in stored["players"]] == result.players.wins.tolist()
    Path("run/result.json").write_text(json.dumps(stored | {"mean_rounds": 1}))
    assert "its checksum does not match" in complaint(sim.load, "run")
