"""Loading machine code. In a process of its own, since a failure aborts that."""

import sys

import pytest

from tests.helpers import python

EVERY_SIZE = """
from llvmlite import binding as llvm
from numba.core.registry import cpu_target
from sim.compile.backend.pipeline import object_file_of
from sim.compile.native import Code, address_of

names = ("free", "puts", "strlen", "atoi", "perror", "remove", "fflush", "fclose")
declared = "".join(f"declare void @{name}(ptr)\\n" for name in names)
calls = "".join(f"call void @{name}(ptr @data)\\n" for name in names)
for size in range(4096 - 128, 4096 + 16, 8):
    data = f"@data = global [{size} x i8] zeroinitializer, align 16"
    module = llvm.parse_assembly(f"{data}\\n{declared}define void @entry() {{\\n{calls}ret void }}")
    assert address_of(Code(object_file_of(module, cpu_target.target_context.codegen()), "entry", False))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere the code is loaded as numba loads its own.")
def test_data_may_end_anywhere_near_the_end_of_a_page():
    done = python("-c", EVERY_SIZE)
    assert done.returncode == 0, done.stderr
