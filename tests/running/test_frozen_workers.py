"""Worker processes of our own on loopback, frozen with SIGSTOP."""

import logging
import time
from contextlib import suppress

import psutil
import pytest
from distributed import Client, LocalCluster

import sim
from sim.running import cluster, progress, workers
from tests.helpers import complaint, needs_signals, untimed, wait_for

pytestmark = [
    pytest.mark.slow,
    needs_signals,
]
GAMES = 30_000


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=logging.CRITICAL, **options) as local,
        Client(local, set_as_default=False) as client,
    ):
        sim.run("fudge", GAMES, cluster=client)
        yield client


@pytest.fixture
def processes(client, monkeypatch):
    monkeypatch.setattr(workers, "FROZEN_SECONDS", 3)
    monkeypatch.setattr(cluster, "_LOOK_SECONDS", 0.5)
    found = [psutil.Process(client.cluster.workers[name].pid) for name in (0, 1)]
    yield found
    for process in found:
        with suppress(psutil.NoSuchProcess):
            process.resume()


@pytest.mark.parametrize("when", [pytest.param("before", marks=pytest.mark.long), "during"])
def test_it_is_named_and_the_others_finish_its_work(client, processes, monkeypatch, capsys, when):
    here, real = sim.run("fudge", GAMES), progress.Progress.add
    if when == "before":
        processes[1].suspend()
    monkeypatch.setattr(progress.Progress, "add", lambda *given: (processes[1].suspend(), real(*given)))
    assert untimed(sim.run("fudge", GAMES, cluster=client)) == untimed(here)
    said = capsys.readouterr().err
    assert said.count("The worker '1' at tcp://127.0.0.1:") == 1 and "scheduler" not in said
    assert len(client.nthreads()) == 2  # The cluster may be shared, so it is not ours to thin out.


@pytest.mark.parametrize("when", ["before", "during"])
def test_so_is_one_that_has_paused_for_memory(client, processes, monkeypatch, capsys, when):
    address = client.cluster.workers[1].worker_address

    def pause_at(fraction, dask_worker):
        dask_worker.memory_manager.memory_pause_fraction = fraction

    def pause():
        client.run(pause_at, 1e-9, workers=[address])
        wait_for(lambda: client.scheduler_info(n_workers=-1)["workers"][address]["status"] == "paused")

    here = sim.run("fudge", 30 * GAMES)
    real = progress.Progress.add
    if when == "before":
        pause()
    monkeypatch.setattr(progress.Progress, "add", lambda *given: (pause(), time.sleep(0.1), real(*given)))
    try:
        assert untimed(sim.run("fudge", 30 * GAMES, cluster=client)) == untimed(here)
    finally:
        client.run(pause_at, 0.8, workers=[address])
        wait_for(lambda: client.scheduler_info(n_workers=-1)["workers"][address]["status"] == "running")
    assert capsys.readouterr().err.count("short of memory") == 1


def test_our_own_workers_have_no_limit_on_memory():
    with cluster.cluster_at("local", 1) as local:
        assert not any(local._client.run(lambda dask_worker: dask_worker.memory_manager.memory_limit).values())


def test_if_all_are_frozen_they_are_blamed_and_not_the_scheduler(client, processes, monkeypatch):
    monkeypatch.setattr(cluster, "UNMANNED_SECONDS", 1)
    for process in processes:
        process.suspend()
    said = complaint(sim.run, "fudge", GAMES, cluster=client)
    assert "every worker is frozen" in said and "'0'" in said and "'1'" in said and "scheduler" not in said


def test_one_that_answers_again_is_given_work_again(monkeypatch):
    monkeypatch.setattr(workers, "FROZEN_SECONDS", 0)
    known, states = workers.Workers(), []
    for beats in ((1, 1), (2, 1), (3, 3)):
        told = {name: {"name": name, "nthreads": 4, "last_seen": beat} for name, beat in zip("ab", beats, strict=True)}
        known.update(told, asked_at=workers.time.monotonic())
        states.append((known.threads, known.allowed))
    assert states == [(8, None), (4, ["a"]), (8, None)]
