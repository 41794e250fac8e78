"""A job as it travels to a cluster's worker, and what the worker does with it. No disk is shared."""

import pickle
import threading
import zlib
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from sim.compile.fingerprint import meaning_of
from sim.compile.layout import dtype_of
from sim.content.callbacks import Callout, callouts_in, key_for
from sim.contract.game import Job, Machine
from sim.running.code_hash import code_hash
from sim.running.runner import Dealer, Digest

SAME_CODE = "Install this very version there and restart it, or stop it"
OTHER_BRAWLSIM = f"other code than this Brawlsim. {SAME_CODE}"
_unpacking = threading.Lock()


class OtherCode(Exception):
    """Its arguments are the worker's name, and what it has."""


def _name() -> object:
    from distributed import get_worker

    return get_worker().name


def _meaning(machine: Machine, callouts: list[Callout]) -> str:
    return meaning_of([machine.kernel] * bool(machine.source) + [callout.function() for callout in callouts])


def parcel_of(job: Job, digest: Digest) -> bytes:
    """The record is mostly zeros, so a parcel is small enough to go with every chunk, and no worker's loss loses it."""
    callouts = callouts_in(job.states)
    parts = replace(job, states=job.states.tobytes()), digest, callouts, _meaning(job.machine, callouts)
    return zlib.compress(pickle.dumps(parts), 1)


@lru_cache(4)
def _dealer_of(parcel: bytes) -> Dealer:
    job, digest, callouts, meaning = pickle.loads(zlib.decompress(parcel))
    if meaning != _meaning(job.machine, callouts):
        raise OtherCode(_name(), "other numbers or code behind your Python file. Give it all that the file reads")
    for callout in callouts:
        key_for(callout)
    states = np.frombuffer(bytearray(job.states), dtype_of(job.machine.state)).view(np.recarray)
    return Dealer(replace(job, states=states), digest)


def play_parcel(code: str, parcel: bytes, first: int, count: int) -> tuple[Any, float]:
    if code != code_hash():
        raise OtherCode(_name(), OTHER_BRAWLSIM)
    with _unpacking:
        dealer = _dealer_of(parcel)
    return dealer.play(first, count)
