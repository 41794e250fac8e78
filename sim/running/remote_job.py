"""A job as it travels to a cluster's worker, and what the worker does with it. No disk is shared."""

import pickle
import threading
import zlib
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from sim.compile.layout import dtype_of
from sim.compile.meaning import meaning_of
from sim.contract.machine import Job, Machine
from sim.frontend.python.callbacks import Callback, callbacks_in, key_for
from sim.running.code_hash import code_hash
from sim.running.runner import ChunkPlayer, Digest

SAME_CODE = "Install this very version there and restart it, or stop it"
OTHER_BRAWLSIM = f"other code than this Brawlsim. {SAME_CODE}"
_unpacking = threading.Lock()


class OtherCode(Exception):
    """Raised by a worker with another Brawlsim. Its arguments are the worker's name, and what it has."""


def _name() -> object:
    from distributed import get_worker

    return get_worker().name


def _meaning(machine: Machine, callbacks: list[Callback]) -> str:
    return meaning_of(([machine.kernel] if machine.source else []) + [callback.function() for callback in callbacks])


def remote_job_of(job: Job, digest: Digest) -> bytes:
    """The record is mostly zeros, so this is small enough to go with every chunk, and no worker's loss loses it."""
    callbacks = callbacks_in(job.states)
    parts = replace(job, states=job.states.tobytes()), digest, callbacks, _meaning(job.machine, callbacks)
    return zlib.compress(pickle.dumps(parts), 1)


@lru_cache(4)
def _chunk_player_of(remote_job: bytes) -> ChunkPlayer:
    job, digest, callbacks, meaning = pickle.loads(zlib.decompress(remote_job))
    if meaning != _meaning(job.machine, callbacks):
        raise OtherCode(_name(), "other numbers or code behind your Python file. Give it all that the file reads")
    for callback in callbacks:
        key_for(callback)
    states = np.frombuffer(bytearray(job.states), dtype_of(job.machine.state)).view(np.recarray)
    return ChunkPlayer(replace(job, states=states), digest)


def play_remote_job(code: str, remote_job: bytes, first: int, count: int) -> tuple[Any, float]:
    if code != code_hash():
        raise OtherCode(_name(), OTHER_BRAWLSIM)
    with _unpacking:
        chunk_player = _chunk_player_of(remote_job)
    return chunk_player.play(first, count)
