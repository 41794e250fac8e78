"""The benchmarks read the manual's list of the targets that we miss."""

import pytest

from benchmarks import harness

PAGE = """## Targets that we miss

| What | Target | Measured | Why |
|---|---|---|---|
| `pig` beside C | 4× | 2.0× | Dice |
| A wait | 2 Y | 3.0 Y | Bots |
| A score | 55% | 50.0% | Few games |

## Other figures

| Not a miss | 9× | 1.0× | |
"""


@pytest.fixture
def page(tmp_path, monkeypatch):
    (path := tmp_path / "speed.md").write_text(PAGE, "utf-8")
    monkeypatch.setattr(harness, "SPEED_PAGE", path)
    monkeypatch.setattr(harness, "missed", [])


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
def test_only_a_new_or_a_grown_miss_fails(what, value, target, is_most, verdict, page):
    assert harness.judge(what, value, target, is_most) == verdict
    assert harness.missed == ([what] if verdict == "MISSED" else [])


@pytest.mark.parametrize(("score", "fails"), [(0.495, False), (0.485, True)])
def test_a_listed_win_rate_may_fall_by_only_about_a_point(score, fails, page):
    harness.report("A score", score, 0.55)
    assert harness.missed == ["A score"] * fails
