"""From plain functions to an object file. A rule is compiled only when a kernel that calls it is."""

import dis
import gc
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib import import_module
from types import CodeType, FunctionType
from typing import Any

from llvmlite import binding as llvm
from numba import config, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult, compile_result
from numba.core.compiler_lock import global_compiler_lock
from numba.core.funcdesc import ExternalFunctionDescriptor
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.typing.typeof import typeof_impl

from sim.compile.backend.access import record_type
from sim.compile.backend.kept_parts import KeptPart, can_be_kept, kept_part, name_for
from sim.compile.backend.user_checks import check_fractions, check_names
from sim.compile.backend.views import View
from sim.compile.jit import AS_PYTHON, BODIES, INLINE, TWIN, body_of
from sim.compile.native import Code
from sim.compile.shapes import CHOOSER, Shape

import_module("sim.compile.backend.intrinsics")
import_module("sim.compile.backend.vector_intrinsics")

_BARE = {"nopython": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
# Our kernels allocate nothing and guard their own divisions, so they need neither reference counts nor zero checks.
_OURS = _BARE | {"_nrt": False, "error_model": "numpy"}
# A user's functions mean what they mean in Python.
_USERS = _BARE | {"_nrt": True, "error_model": "python", "boundscheck": True}
_SMALL_FUNCTION = 700  # In bytes of Python's code.
_FREE = "NRT_MemInfo_call_dtor"
# llvmlite's loader reserves no room for the addresses of outside functions, and aborts the process if the last page of
# data has none left. It counts this section, but never loads it, since nothing refers to it.
_SPARE_ROOM = r'module asm ".section .spare,\22aw\22,%nobits; .zero 4096; .previous"'
_SHAPES = (
    (types.Integer, Shape.WHOLE),
    (types.NoneType, Shape.NONE),
    (types.List | types.RangeType | View, Shape.LIST),
    (types.Array, Shape.ARRAY),
)
_kept = ContextVar[dict[str, KeptPart] | None]("kept", default=None)


class _Library(JITCodeLibrary):
    """A library of code that is only linked into others, and never run from here."""

    def _optimize_functions(self, module: Any) -> None:
        """Optimise as numba does, but without setting passes up for each function that is only declared."""
        module.data_layout = self._codegen._data_layout
        for function in (function for function in module.functions if not function.is_declaration):
            passes, builder = self._codegen._function_pass_manager()
            passes.run(function, builder)

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class _LinkOnlyLibrary(_Library):
    """Code that only ever runs inside a kernel. Optimising it once, there, cuts the compile time severalfold.

    It holds only its own function. numba would keep in each library two copies of all that it calls, however deeply.
    """

    def finalize(self) -> None:
        self._finalize_final_module()

    def _get_module_for_linking(self) -> llvm.ModuleRef:
        return self.with_callees(super()._get_module_for_linking())

    def with_callees(self, own: llvm.ModuleRef) -> llvm.ModuleRef:
        """A copy. LLVM takes only the functions that are called so far, so each library goes in before its callees."""
        callees_first: dict[Any, None] = {}

        def visit(library: JITCodeLibrary) -> None:
            if isinstance(library, _LinkOnlyLibrary):
                for callee in library._linking_libraries:
                    if callee not in callees_first:
                        visit(callee)
                        callees_first[callee] = None

        visit(self)
        whole = own.clone()
        for library in reversed(callees_first):
            whole.link_in(JITCodeLibrary._get_module_for_linking(library), preserve=True)
        return whole


class _LinkOnlyCompiler(Compiler):
    def compile_extra(self, func: FunctionType) -> CompileResult:
        self.state.flags.no_compile = True
        self.state.library = _LinkOnlyLibrary(self.state.targetctx.codegen(), func.__qualname__)
        return super().compile_extra(func)


class _EntryLibrary(_Library):
    """The library of a whole kernel or callback. `code_of` makes an object file of it."""

    entry = ""

    def _optimize_final_module(self) -> None:
        # LLVM may then change how the parts call each other, and drop the checks for errors that cannot happen.
        for function in self._final_module.functions:
            if not function.is_declaration and function.name != self.entry:
                function.linkage = "internal"
        self._optimize()

    def _optimize(self) -> None:
        super()._optimize_final_module()

    def add_ir_module(self, module: Any) -> None:
        self.entry = self.entry or next(function.name for function in module.functions if not function.is_declaration)
        super().add_ir_module(module)


class _ScalarLibrary(_EntryLibrary):
    """A game's loops run over a few players or cards, so unrolling and vectorising them only adds branches."""

    unrolls = True

    def _optimize(self) -> None:
        tuning = llvm.create_pipeline_tuning_options(speed_level=int(config.OPT))
        tuning.loop_interleaving = tuning.loop_vectorization = False
        tuning.slp_vectorization = True
        tuning.loop_unrolling = self.unrolls
        passes = llvm.create_pass_builder(self._codegen._tm, tuning)
        manager = passes.getModulePassManager()
        manager.add_refprune_pass()  # A designer's code counts references, though most of its arrays are fields.
        manager.run(self._final_module, passes)


class _PlainLibrary(_ScalarLibrary):
    """A designer waits for this one after each edit."""

    unrolls = False

    def _optimize(self) -> None:
        """Code that allocates nothing frees nothing either, and can then be run without loading numba."""
        super()._optimize()
        outside = {function.name for function in self._final_module.functions if function.is_declaration}
        if {name for name in outside if name.startswith("NRT_")} == {_FREE}:
            self._final_module.link_in(llvm.parse_assembly(f"define void @{_FREE}(ptr %0) {{ ret void }}"))


class _EntryCompiler(Compiler):
    library: Any = _EntryLibrary

    def compile_extra(self, func: FunctionType) -> CompileResult:
        self.state.flags.no_compile = True
        self.state.library = self.library(self.state.targetctx.codegen(), func.__qualname__)
        return super().compile_extra(func)


class _ScalarCompiler(_EntryCompiler):
    library = _ScalarLibrary


class _PlainCompiler(_EntryCompiler):
    library = _PlainLibrary


class Rule(CPUDispatcher):
    """Compiled once for all kinds of integer, where numba would compile it anew for each width and each literal."""

    def get_call_template(self, args: tuple[types.Type, ...], kws: dict[str, types.Type]) -> Any:
        whole = (types.Integer, types.IntEnumMember)
        widened = tuple(types.int64 if isinstance(arg, whole) else types.unliteral(arg) for arg in args)
        return super().get_call_template(widened, kws)

    def add_overload(self, cres: CompileResult) -> None:
        self.targetctx.insert_user_function(cres.fndesc, cres.fndesc, [cres.library])
        self.overloads[tuple(cres.signature.args)] = cres._replace(entry_point=cres.fndesc)


class _Part(Rule):
    """A rule that a kernel calls. It is looked for among the parts that were kept, and added to them."""

    def compile(self, arguments: tuple[types.Type, ...]) -> None:
        kept = _kept.get()
        is_new = arguments not in self.overloads
        if kept is None or not is_new or not (name := name_for(self.py_func, arguments)):
            super().compile(arguments)
        elif name in kept:
            kept[name] = part = kept.pop(name)  # The latest used come last.
            library = _LinkOnlyLibrary(self.targetctx.codegen(), name)
            library._final_module = llvm.parse_bitcode(part.bitcode)
            library._finalized = True
            described = ExternalFunctionDescriptor(name, part.result, arguments)
            Rule.add_overload(
                self, compile_result(signature=part.result(*arguments), fndesc=described, library=library)
            )
        else:
            super().compile(arguments)
            new = self.overloads[arguments]
            whole = new.library.with_callees(new.library._final_module)
            if can_be_kept(new.signature.return_type, whole):
                for module in (new.library._final_module, whole):
                    module.get_function(new.fndesc.mangled_name).name = name
                new.fndesc.mangled_name = name
                kept[name] = kept_part(new.signature.return_type, whole)


class _UsersRule(_Part):
    def add_overload(self, cres: CompileResult) -> None:
        check_fractions(cres)
        super().add_overload(cres)


def _shape_of(kind: types.Type) -> Shape:
    if isinstance(kind, types.BaseTuple):
        return Shape.TUPLE if len(kind) else Shape.EMPTY_TUPLE
    if isinstance(kind, types.Optional) and isinstance(kind.type, types.Integer):
        return Shape.WHOLE_OR_NONE
    return next((shape for wanted, shape in _SHAPES if isinstance(kind, wanted)), Shape.OTHER)


class _ByShape(Rule):
    """Its function only chooses the rule to compile. See `shapes.by_shape`."""

    def compile(self, arguments: tuple[types.Type, ...]) -> None:
        if arguments not in self.overloads:
            chosen = _rule_of(self.py_func(*map(_shape_of, arguments)))
            chosen.compile(arguments)
            self.overloads[arguments] = chosen.overloads[arguments]


def _is_worth_inlining(body: CodeType, others: Iterable[CodeType]) -> bool:
    """LLVM takes a designer's small function for a large one, because of its checks. Copies of loops take long."""
    callers = sum(body.co_name in other.co_names for other in others)
    has_loops = any("JUMP_BACKWARD" in step.opname for step in dis.get_instructions(body))
    return not has_loops and (callers < 2 or len(body.co_code) < _SMALL_FUNCTION)


@cache
def _rule_of(function: FunctionType) -> Rule:
    if chooser := getattr(function, CHOOSER, None):
        return _ByShape(chooser, targetoptions=dict(_OURS))
    if BODIES not in function.__globals__:
        options = (_USERS if hasattr(function, AS_PYTHON) else _OURS) | {"forceinline": getattr(function, INLINE)}
        return _Part(function, targetoptions=options, pipeline_class=_LinkOnlyCompiler)
    code = function.__code__
    body = body_of(function)
    cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
    closure = tuple(cells[name] for name in body.co_freevars)
    twin = FunctionType(body, function.__globals__, function.__name__, function.__defaults__, closure)
    check_names(twin)
    options = _USERS | {"forceinline": _is_worth_inlining(body, function.__globals__[BODIES].values())}
    return _UsersRule(twin, targetoptions=options, pipeline_class=_LinkOnlyCompiler)


_typeof_other = typeof_impl.dispatch(FunctionType)


@typeof_impl.register(FunctionType)
def _typeof_function(function: FunctionType, context: Any) -> types.Type:
    function = getattr(function, TWIN, function)
    if hasattr(function, INLINE) or hasattr(function, CHOOSER) or BODIES in function.__globals__:
        return types.Dispatcher(_rule_of(function))
    return _typeof_other(function, context)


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


@contextmanager
def _compiling_with(kept: dict[str, KeptPart] | None) -> Iterator[None]:
    """numba makes millions of objects that last, which the garbage collector would go through again and again.

    It cannot be switched off, since numba's garbage would then take over 100 MB.
    """
    token = _kept.set(kept)
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        _kept.reset(token)
        gc.set_threshold(*thresholds)


def compile_entry(
    function: Callable[..., Any], layouts: tuple[type, ...], style: str, kept: dict[str, KeptPart] | None = None
) -> Any:
    """Compile a kernel or a callback.

    With the layouts of two records it is a kernel, which takes an array of each and then an integer. With one it is
    a callback, which takes that record and an integer, and gives a float.

    The `style` is "scalar" or "vector" for our own kernels, and "plain" where a user's code sees the record. Its parts
    are taken from `kept` where they are there, and the others are added.
    """
    kinds = [record_type(layout, style == "plain") for layout in layouts]
    signature = types.float64(*kinds, types.int64) if len(kinds) == 1 else (*(k[::1] for k in kinds), types.int64)
    pipeline = {"vector": _EntryCompiler, "scalar": _ScalarCompiler, "plain": _PlainCompiler}[style]
    with global_compiler_lock, _switched_off("unroll-runtime"), _compiling_with(kept):
        entry = Rule(function, targetoptions=dict(_OURS), pipeline_class=pipeline)
        entry.compile(signature)
        (result,) = entry.overloads.values()
        result.library.finalize()
        for part in result.library._final_module.global_variables:
            if part.name.startswith(".numba.unresolved"):  # It would also have no limit on its depth.
                raise RecursionError(f"calls itself: {part.name}")
        return result


def code_of(result: CompileResult) -> Code:
    module = result.library._final_module
    outside = [part.name for part in (*module.functions, *module.global_variables) if part.is_declaration]
    # Outside Linux, numba also supplies the functions of the C library.
    needs_numba = sys.platform != "linux" or any(not name.startswith(("llvm.", "sqrt")) for name in outside)
    return Code(object_file_of(module, result.library.codegen), result.fndesc.llvm_func_name, needs_numba)


def object_file_of(module: llvm.ModuleRef, codegen: Any) -> bytes:
    machine = codegen._tm
    if machine.triple.startswith("x86_64") and sys.platform == "linux":
        # numba's own makes every call through a register, in case the callee lies far away.
        options = {"cpu": codegen._get_host_cpu_name(), "features": codegen._tm_features, "opt": int(config.OPT)}
        machine = llvm.Target.from_triple(machine.triple).create_target_machine(
            **options, reloc="pic", codemodel="small", jit=True
        )
    with global_compiler_lock, _switched_off("x86-cmov-converter"):
        if sys.platform == "linux":
            llvm.initialize_native_asmparser()
            module.link_in(llvm.parse_assembly(_SPARE_ROOM))
        return bytes(machine.emit_object(module))


@cache
def start_runtime() -> None:
    with global_compiler_lock:
        cpu_target.target_context.refresh()
