"""A job as it travels to a cluster's worker, and what the worker does with it. No disk is shared."""

import pickle
import threading
import zlib
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from sim.engine.callouts import callouts_in, key_for
from sim.engine.codehash import code_hash
from sim.engine.contract import Job
from sim.engine.record import dtype_of
from sim.engine.runner import Dealer, Digest

_unpacking = threading.Lock()


class OtherCode(Exception):
    """Its argument is the worker's name."""


def parcel_of(job: Job, digest: Digest) -> bytes:
    """The record is mostly zeros, so a parcel is small enough to go with every chunk, and no worker's loss loses it."""
    parts = replace(job, states=job.states.tobytes()), digest, callouts_in(job.states)
    return zlib.compress(pickle.dumps(parts), 1)


@lru_cache(4)
def _dealer_of(parcel: bytes) -> Dealer:
    job, digest, callouts = pickle.loads(zlib.decompress(parcel))
    for callout in callouts:
        key_for(callout)
    states = np.frombuffer(bytearray(job.states), dtype_of(job.machine.state)).view(np.recarray)
    return Dealer(replace(job, states=states), digest)


def play_parcel(code: str, parcel: bytes, first: int, count: int) -> tuple[Any, float]:
    if code != code_hash():
        from distributed import get_worker

        raise OtherCode(get_worker().name)
    with _unpacking:
        dealer = _dealer_of(parcel)
    return dealer.play(first, count)
