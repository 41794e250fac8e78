"""A real scheduler and real worker processes, on loopback."""

import json
import shutil
import signal
import socket
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from distributed import Client

import sim
from sim.running import cluster
from tests.helpers import PIG, ROOT, SKIRMISH, complaint, needs_signals, python, started, untimed, wait_for

pytestmark = pytest.mark.slow
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@contextmanager
def running(*arguments, **options):
    with started(
        "-m",
        "dask",
        *arguments,
        "--host",
        "127.0.0.1",
        "--dashboard-address",
        "127.0.0.1:0",
        "--no-dashboard",
        **QUIET,
        **options,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def scheduler_in(folder):
    with running("scheduler", "--port", "0", "--scheduler-file", str(folder / "scheduler.json"), cwd=folder) as process:
        wait_for(
            lambda: "}" in (folder / "scheduler.json").read_text() if (folder / "scheduler.json").exists() else False
        )
        yield json.loads((folder / "scheduler.json").read_text())["address"], process


@contextmanager
def worker_for(client, name, folder, **options):
    """In an empty folder, so that it shares no cards with us."""
    folder.mkdir(exist_ok=True)
    with running(
        "worker",
        client.scheduler.address,
        "--nthreads",
        "1",
        "--no-nanny",
        "--name",
        name,
        "--local-directory",
        str(folder),
        cwd=folder,
        **options,
    ) as process:
        wait_for(lambda: name in [worker["name"] for worker in client.scheduler_info()["workers"].values()])
        yield process


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:
        address, _ = stack.enter_context(scheduler_in(folder))
        client = stack.enter_context(Client(address, set_as_default=False))
        for name in ("one", "two"):
            stack.enter_context(worker_for(client, name, folder / name))
        yield client


@pytest.mark.parametrize(
    ("command", "game", "options"),
    [
        *(("run", game, {}) for game in ("brawl", "pillar", "qi", "fudge", PIG)),
        ("run", "uprising", {"games": 10}),
        ("power", SKIRMISH, {}),
        ("power", "pillar", {"games": 300, "strategies": []}),
        ("compare", "brawl", {"change": {"billy-bones.vigor": 20}}),
        ("sweep", PIG, {"vary": {"goal": "10,20"}}),
        ("rulings", "pillar", {}),
        ("tournament", PIG, {}),
        ("tune", SKIRMISH, {"games": 100}),
    ],
    ids=lambda value: Path(value).stem if isinstance(value, str) else "",
)
def test_results_equal_the_local_ones(client, command, game, options):
    there, here = (getattr(sim, command)(game, **{"games": 100} | options, cluster=c) for c in (client, None))
    assert untimed(there) == untimed(here) and there.timing["threads"] == 2


def test_by_address_with_a_python_bot_and_records(client):
    Path("bot.py").write_text('def turn(beer):\n    return "drink all" if beer > 3 else "attack"\n')
    options = {"players": ["bot.py", "random"], "records": "rounds"}
    there, here = (
        sim.run("brawl", 500, out=f"{i}", cluster=c, **options) for i, c in enumerate((client.scheduler.address, None))
    )
    assert untimed(there) == untimed(here) and there.records("rounds").collect().equals(
        here.records("rounds").collect()
    )
    Path("bot.py").write_text('def turn(beer):\n    return "drink all" if 1 / (beer - 3) else "attack"\n')
    assert "bot.py, line 2" in complaint(sim.run, "brawl", 500, players=options["players"], cluster=client)


def test_a_worker_killed_halfway_changes_nothing(client, tmp_path):
    def kill_when_busy():
        wait_for(lambda: len(client.get_task_stream()) > begun + 12 and client.processing()[address])
        worker.kill()

    with worker_for(client, "doomed", tmp_path / "doomed") as worker:
        (address,) = (key for key, one in client.scheduler_info()["workers"].items() if one["name"] == "doomed")
        begun = len(client.get_task_stream())
        (killer := threading.Thread(target=kill_when_busy)).start()
        there = sim.run("brawl", "300k", cluster=client)
        assert worker.poll() is not None
        killer.join()
    assert untimed(there) == untimed(sim.run("brawl", "300k"))


def test_a_worker_with_other_code_is_refused_by_name(client, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sim", "other/sim", ignore=shutil.ignore_patterns("__pycache__"))
    with Path("other/sim/bundled_games/qi/bout.py").open("a") as file:
        file.write("EDITED = True\n")
    with worker_for(client, "stale", tmp_path / "stale", env={"PYTHONPATH": str(tmp_path / "other")}):
        assert "the worker 'stale' has other code" in complaint(sim.run, "qi", cluster=client)
        monkeypatch.setattr(cluster.Cluster, "_check_code", lambda self: None)  # As if it had joined later.
        assert "the worker 'stale' has other code" in complaint(sim.run, "qi", "100M", cluster=client)
    wait_for(lambda: len(client.nthreads()) == 2)


def test_so_is_one_on_which_a_games_file_reads_other_numbers(client, monkeypatch):
    monkeypatch.setenv("LIMIT", "3")
    limit = "import os\nLIMIT = int(os.environ.get('LIMIT', 20))"
    Path("pig.py").write_text(Path(PIG).read_text().replace(">= limit", ">= LIMIT") + limit)
    assert "has other numbers or code behind your Python" in complaint(sim.run, "pig.py", 9, cluster=client)


@needs_signals
def test_no_scheduler_and_no_worker_are_clear_errors(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    monkeypatch.setattr(cluster, "UNMANNED_SECONDS", 0.5)
    with socket.socket() as unheeded:
        unheeded.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unheeded.getsockname()[1]}"
        assert complaint(sim.run, "qi", cluster=address).startswith(f"--cluster {address}: no scheduler answers.")
    assert "takes a scheduler's address" in complaint(sim.run, "qi", cluster=5)
    with scheduler_in(tmp_path) as (address, scheduler), Client(address, set_as_default=False) as client:
        assert "has had no worker" in complaint(sim.run, "qi", cluster=address)
        monkeypatch.setattr(cluster, "SILENT_SECONDS", 0.5)
        scheduler.send_signal(signal.SIGSTOP)
        assert "or is silent" in complaint(sim.run, "qi", cluster=client)
        scheduler.send_signal(signal.SIGCONT)
    assert "is closed" in complaint(sim.run, "qi", cluster=client)


def test_a_local_cluster_from_a_script_without_a_guard():
    Path("script.py").write_text(
        "import sim\nprint(sim.run('qi', 999, cluster='local', threads=2).players.wins.tolist())"
    )
    done = python("script.py")
    assert (done.stdout, done.stderr) == (f"{sim.run('qi', 999).players.wins.tolist()}\n", "")
