"""The benchmarks read the manual's list of the targets that we miss."""

import pytest

from benchmarks import harness

PAGE = """## Targets that we miss

| What | Target | Measured | Why |
|---|---|---|---|
| `pig` beside C | 4× | 2.0× | Dice |
| A wait | 2 Y | 3.0 Y | Bots |

## Other figures

| Not a miss | 9× | 1.0× | |
"""


@pytest.mark.parametrize(
    ("what", "value", "target", "is_most", "verdict"),
    [
        ("pig beside C", 4.1, 4, False, "met"),
        ("pig beside C", 1.8, 4, False, "missed, as the manual lists"),
        ("pig beside C", 1.4, 4, False, "MISSED"),
        ("A wait", 3.5, 2, True, "missed, as the manual lists"),
        ("A wait", 4.0, 2, True, "MISSED"),
        ("Not a miss", 1.0, 9, False, "MISSED"),
    ],
)
def test_only_a_new_or_a_grown_miss_fails(what, value, target, is_most, verdict, tmp_path, monkeypatch):
    (page := tmp_path / "speed.md").write_text(PAGE, "utf-8")
    monkeypatch.setattr(harness, "SPEED_PAGE", page)
    monkeypatch.setattr(harness, "missed", [])
    assert harness.judge(what, value, target, is_most) == verdict
    assert harness.missed == ([what] if verdict == "MISSED" else [])
