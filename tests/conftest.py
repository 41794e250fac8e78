import gc
import os
import shutil
from pathlib import Path

# Before numba is imported: in tests a bad index must raise, and not overwrite the next field.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ.setdefault("BRAWLSIM_CACHE", str(Path(__file__).parents[1] / "build" / "kernels"))
import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.helpers", "tests.bundled_games.brawl.stage", "tests.bundled_games.scripted")
pytest.register_assert_rewrite(
    "tests.bundled_games.fudge.stage", "tests.bundled_games.uprising.stage", "tests.fuzz.invariants", "tests.kit.table"
)
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")
gc.set_threshold(100_000)  # As the command line does. numba leaves millions of objects that are no garbage.


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    """So that no test finds the checkout's `cards` by accident, or writes into the checkout."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        installed = map(
            shutil.which, ("chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path)
        )
        if not (path := next(filter(None, installed), None)):
            (pytest.fail if os.environ.get("CI") else pytest.skip)("The tests of the pages need Chromium or Chrome.")
        yield playwright.chromium.launch(executable_path=path)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """Many commands train `expert` on the way. It trains in full only for a test that is marked `trains`.

    A hook, since a fixture would come too late for those that a module shares.
    """
    from sim.bots.learning import adapting

    with pytest.MonkeyPatch.context() as patch:
        if not item.get_closest_marker("trains"):
            patch.setattr(adapting, "_games_for", lambda header: (200, 1))
        try:
            return (yield)
        finally:
            gc.collect()
            gc.freeze()  # So that no later collection goes through all that numba has kept.
