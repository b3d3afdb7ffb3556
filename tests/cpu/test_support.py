"""What the CPU refuses, and the words in which it does."""

import numpy as np
import pytest
from numba import cuda
from numba.cuda import libdevice

from adapt._cpu import compile_kernel
from adapt._errors import KernelError
from tests.cpu.harness import build, dim, pack

elsewhere = cuda.declare_device("elsewhere", "float64(float64)")


def calls_linked_code(x):
    x[0] = elsewhere(x[0])


def rounds_down(x):
    x[0] = libdevice.dadd_rd(x[0], x[1])


def uses_bfloat16(x):
    x[0] = cuda.bf16.hsqrt(cuda.bf16.bfloat16(x[0]))


def has_a_huge_local_array(x):
    local = cuda.local.array(10**7, np.float64)
    local[int(x[0])] = 1
    x[0] = local[int(x[1])]


@pytest.mark.parametrize(
    ("kernel", "words"),
    [
        (calls_linked_code, "the external symbol elsewhere"),
        (rounds_down, "cuda.libdevice.dadd_rd"),
        (uses_bfloat16, "bfloat16"),
        (has_a_huge_local_array, "80000000 bytes"),
    ],
)
def test_features_are_named(kernel, words):
    with pytest.raises(KernelError) as caught:
        build(kernel, np.zeros(2))
    assert [words in problem.got for problem in caught.value.problems] == [True]


@pytest.mark.parametrize(
    ("declaration", "instruction", "words"),
    [
        ("", '%t = call i64 asm sideeffect "mov.u64 $0, %clock64;", "=l"()', "PTX `mov.u64 $0, %clock64;`"),
        ("", 'call void asm sideeffect "brkpt;", ""()', "breakpoint()"),
        ("", "call void %p()", "function pointer"),
        ("", "nonsense", "valid on the CPU"),
        (
            "declare i32 @llvm.nvvm.read.ptx.sreg.smid()",
            "call i32 @llvm.nvvm.read.ptx.sreg.smid()",
            "sreg.smid",
        ),
        ("declare void @llvm.trap()", "call void @llvm.trap()", "the intrinsic llvm.trap"),
        ("declare void @abort()", "call void @abort()", "the external symbol abort"),
        ("@g = external global i32", "store i32 1, ptr @g", "the external symbol g"),
        ("@s = addrspace(3) global i32 undef", "store i32 1, ptr addrspace(3) @s", "shared memory"),
    ],
)
def test_unknown_ir_never_reaches_the_code_generator(declaration, instruction, words):
    with pytest.raises(KernelError) as caught:
        compile_kernel([f"{declaration}\ndefine void @k(ptr %p) {{\n  {instruction}\n  ret void\n}}"], "k")
    assert words in caught.value.problems[0].got + caught.value.problems[0].expected


def test_a_missing_entry():
    with pytest.raises(KernelError, match="a definition of k"):
        compile_kernel([], "k")


RECURSIVE = """
declare i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
declare i32 @llvm.nvvm.barrier0.popc(i32)
define i32 @times(i32 %n) {
  %last = icmp eq i32 %n, 0
  br i1 %last, label %stop, label %again
stop:
  ret i32 0
again:
  %fewer = sub i32 %n, 1
  %rest = call i32 @times(i32 %fewer)
  %threads = call i32 THREADS
  %sum = add i32 %rest, %threads
  ret i32 %sum
}
define void @k(ptr %out, i32 %n) {
  %result = call i32 @times(i32 %n)
  store i32 %result, ptr %out
  ret void
}
"""


def test_recursion_may_read_registers_but_not_wait():
    out = np.zeros(1, np.int32)
    kernel = compile_kernel([RECURSIVE.replace("THREADS", "@llvm.nvvm.read.ptx.sreg.ntid.x()")], "k")
    kernel.run(pack(out.ctypes.data, np.int32(5)), dim(1), dim(7))
    assert out[0] == 35
    with pytest.raises(KernelError, match="in a recursive function"):
        compile_kernel([RECURSIVE.replace("THREADS", "@llvm.nvvm.barrier0.popc(i32 1)")], "k")
