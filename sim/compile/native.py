"""Machine code in this process: loaded by LLVM alone, and called by numba's convention."""

import ctypes
import pickle
import sys
from collections.abc import Callable
from ctypes import POINTER, byref, c_int32, c_int64, c_void_p
from functools import cache
from typing import Any, NamedTuple

from llvmlite import binding as llvm

Kernel = Callable[[Any, Any, int], None]
RETURNED = (0, -2)


class Code(NamedTuple):
    """An object file, its entry, and whether it calls numba's runtime, as a user's lists do."""

    content: bytes
    symbol: str
    needs_numba: bool


class _Raised(ctypes.Structure):
    _fields_ = (("pickled", c_void_p), ("size", c_int32), ("hash", c_void_p), ("wrap", c_void_p), ("dynamic", c_int32))


_ARRAY = (c_void_p, c_void_p, c_int64, c_int64, c_void_p, c_int64, c_int64)
_KERNEL = ctypes.CFUNCTYPE(c_int32, POINTER(c_int64), POINTER(POINTER(_Raised)), *_ARRAY, *_ARRAY, c_int64)
_engines: list[tuple[Any, Code]] = []


@cache
def _target() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_default_triple()


def processor() -> tuple[str, ...]:
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def address_of(code: Code) -> int:
    """Load machine code, and return its address.

    It stays there until the process ends. Each gets an engine of its own, so that names cannot clash.
    """
    # With `use_lmm` its sections lie together, within reach of the short jumps that we compile on Linux.
    use_lmm = sys.platform == "linux" or None
    machine = _target().create_target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine, use_lmm=use_lmm)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code.content))
    engine.finalize_object()
    _engines.append((engine, code))
    return int(engine.get_function_address(code.symbol))


def kernel_at(address: int) -> Kernel:
    """Wrap the machine code at an address as a Python function. It releases the GIL, and checks no argument's type."""
    entry = _KERNEL(address)

    def kernel(states: Any, outcomes: Any, first: int) -> None:
        raised = POINTER(_Raised)()
        if entry(byref(c_int64()), byref(raised), *_flat(states), *_flat(outcomes), first) not in RETURNED:
            raise _exception(raised)

    return kernel


def _flat(records: Any) -> tuple[Any, ...]:
    count = len(records)
    size = records.itemsize
    return None, None, count, size, records.ctypes.data, count, size


def _exception(raised: Any) -> BaseException:
    if not raised or raised[0].dynamic:
        return RuntimeError("the compiled code raised an exception")
    kind, args, _ = pickle.loads(ctypes.string_at(raised[0].pickled, raised[0].size))
    error: BaseException = (kind or RuntimeError)(*args or ())
    return error
