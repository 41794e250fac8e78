"""Decorators that make plain functions part of a kernel.

A rule is compiled only when a kernel that calls it is, so decorating costs nothing on a warm run.
With NUMBA_DISABLE_JIT=1 the functions stay plain Python, for a debugger.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from llvmlite import binding as llvm
from numba import config, jit, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from sim.engine.access import record_type

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing and guard their own divisions, so they need neither reference counts nor zero checks.
_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _LinkOnlyLibrary(JITCodeLibrary):
    """Code that only ever runs inside a kernel. Optimising it once, there, cuts the compile time severalfold."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _LinkOnlyCompiler(Compiler):
    def compile_extra(self, func: Any) -> Any:
        self.state.flags.no_compile = True
        self.state.library = _LinkOnlyLibrary(self.state.targetctx.codegen(), func.__qualname__)
        return super().compile_extra(func)


class _KernelLibrary(JITCodeLibrary):
    """A game's loops run over a few players or cards, so unrolling and vectorising them only adds branches."""

    def _optimize_final_module(self) -> None:
        tuning = llvm.create_pipeline_tuning_options(speed_level=int(config.OPT))
        tuning.loop_interleaving = tuning.loop_vectorization = False
        tuning.slp_vectorization = True
        passes = llvm.create_pass_builder(self._codegen._tm, tuning)
        passes.getModulePassManager().run(self._final_module, passes)


class _KernelCompiler(Compiler):
    def compile_extra(self, func: Any) -> Any:
        self.state.library = _KernelLibrary(self.state.targetctx.codegen(), func.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(func)


class Rule(CPUDispatcher):
    """Compiled once for all kinds of integer, where numba would compile it anew for each width and each literal."""

    def get_call_template(self, args: tuple[Any, ...], kws: dict[str, Any]) -> Any:
        whole = (types.Integer, types.IntEnumMember)
        widened = tuple(types.int64 if isinstance(arg, whole) else types.unliteral(arg) for arg in args)
        return super().get_call_template(widened, kws)

    def add_overload(self, cres: Any) -> None:
        self.targetctx.insert_user_function(cres.fndesc, cres.fndesc, [cres.library])
        self.overloads[tuple(cres.signature.args)] = cres._replace(entry_point=cres.fndesc)


def _decorate(function: F, inline: bool) -> F:
    if config.DISABLE_JIT:
        return function
    options = {**_OPTIONS, "forceinline": inline, "no_cpython_wrapper": True}
    return cast(F, Rule(function, targetoptions=options, pipeline_class=_LinkOnlyCompiler))


def rule(function: F) -> F:
    """A small piece of a kernel, inlined wherever it is called. It cannot be called from Python."""
    return _decorate(function, inline=True)


def routine(function: F) -> F:
    """Like `rule`, for a piece that is large or has many callers: the compiler may keep one copy of it."""
    return _decorate(function, inline=False)


@contextmanager
def _switched_off(*options: str) -> Iterator[None]:
    """LLVM's options belong to the process, which may compile other code with numba too."""
    for option in options:
        llvm.set_option("brawlsim", f"-{option}=false")
    try:
        yield
    finally:
        for option in options:
            llvm.set_option("brawlsim", f"-{option}=true")


def compile_kernel(kernel: Callable[..., None], records: tuple[Any, ...], vectorised: bool = False) -> Any:
    """Compile a function that takes an array of each of these numpy records, and then an integer."""
    signature = (*(record_type(record)[::1] for record in records), types.int64)
    pipeline = Compiler if vectorised else _KernelCompiler
    with global_compiler_lock, _switched_off("unroll-runtime", "x86-cmov-converter"):
        return jit(signature, nogil=True, pipeline_class=pipeline, **_OPTIONS)(kernel).overloads[signature]
