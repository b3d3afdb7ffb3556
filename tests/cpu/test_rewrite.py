"""Each edit of IR text, alone."""

from adapt._cpu import rewrite
from adapt._cpu.guards import Guard, Guards
from adapt._llvm import reader


def test_detach_from_nvvm():
    text = """target triple = "nvptx64-nvidia-cuda"
@"s" = constant [21 x i8] c"@llvm.nvvm.x, !dbg !1"
define void @"k"() noinline optnone !dbg !5
  call void @"llvm.dbg.value"(metadata i32 0, metadata !7, metadata !8), !dbg !6
  call void @"llvm.nvvm.barrier0"(), !dbg !6
!5 = !{}
"""
    assert [line for line in rewrite.detach_from_nvvm(text).splitlines() if line] == [
        '@"s" = constant [21 x i8] c"@llvm.nvvm.x, !dbg !1"',
        'define void @"k"() nounwind nounwind',
        '  call void @"nvvm.barrier0"()',
    ]


def test_hoist_allocas():
    head, slot, loop = (
        "define void @k() {\nentry:\n",
        "  %a = alloca i8, i32 4, align 1\n",
        "  br label %l\nl:\n",
    )
    assert rewrite.hoist_allocas(f"{head}{loop}{slot}}}\n" * 2) == f"{head}{slot}{loop}}}\n" * 2
    assert rewrite.stack_slots(slot) == [("i8", 4)]


def test_shared_to_calls():
    text = rewrite.shared_to_calls("  %p = addrspacecast ptr addrspace(3) @tile to ptr\n", {"tile": 64})
    assert text.startswith("  %p = call ptr @cpu.shared(i64 64)\n")


def test_ptx_to_calls():
    name = '@"ptx cvt.rn.f16.f32 $0, $1; i16(float)"'
    text = rewrite.ptx_to_calls('  %h = call i16 asm "cvt.rn.f16.f32 $0, $1;", "=h,f"(float %x)\n')
    assert text == f"  %h = call i16 {name}(float %x)\ndeclare i16 {name}(float)\n"


def test_unsafe_arithmetic_to_calls():
    text = rewrite.unsafe_arithmetic_to_calls("  %q = sdiv exact i64 %x, 3\n  %n = fptoui float %f to i8\n")
    assert text.splitlines()[:2] == [
        "  %q = call i64 @cpu.sdiv.i64.i64(i64 %x, i64 3)",
        "  %n = call i8 @cpu.fptoui.i8.float(float %f)",
    ]


def test_exceptions_to_status():
    text = rewrite.exceptions_to_status("  call void @k__exc_helper__(i32 1)\n", "k")
    assert text.startswith("  call void @cpu.report(i32 1)\n")


def test_add_fastmath_flags():
    text = rewrite.add_fastmath_flags("  %s = fadd float %x, %y\n  %c = fcmp uno float %s, %s\n")
    assert text == "  %s = fadd reassoc nsz arcp contract afn float %x, %y\n  %c = fcmp uno float %s, %s\n"


def test_pass_thread():
    text = 'declare void @f()\n  call void @"g(x)"(ptr @s)\n  call void @llvm.assume(i1 true)'
    assert rewrite.pass_thread(text).splitlines() == [
        'declare void @f(ptr %"cuda thread")',
        '  call void @"g(x)"(ptr %"cuda thread", ptr @s)',
        "  call void @llvm.assume(i1 true)",
    ]


def test_connect_suspensions():
    text = "  %a = call i32 @cpu.site()\n  call void @cpu.goto.suspend()\n  unreachable\n"
    text += "  %b = call i32 @cpu.site()"
    assert rewrite.connect_suspensions(text) == "  %a = add i32 0, 0\n  br label %suspend\n  %b = add i32 0, 1"


def test_settle_guards():
    body = "entry:\n  %a = icmp slt i64 %i, %n\n  %b = icmp eq i64 %i, 0\n}\n"
    bound, likely = Guard("%a", True, "slt", "i64", "%i", "%n"), Guard("%b", False, "ne", "i64", "%i", "0")
    text = rewrite.settle_guards(reader.function(f"define void @k() {{\n{body}"), Guards([bound], [likely], []))
    assert text.splitlines()[2:6] == [
        '  %"computed 0" = icmp slt i64 %i, %n',
        '  %a = call i1 @cpu.bound(ptr %"cuda thread", i1 true, i1 %"computed 0")',
        '  %"computed 1" = icmp eq i64 %i, 0',
        '  %b = call i1 @cpu.likely(ptr %"cuda thread", i1 false, i1 %"computed 1")',
    ]


def test_extremes_to_selects():
    assert rewrite.extremes_to_selects("  %m = call i64 @llvm.umax.i64(i64 %i, i64 1)\n").splitlines() == [
        '  %"first wins 0" = icmp ugt i64 %i, 1',
        '  %m = select i1 %"first wins 0", i64 %i, i64 1',
    ]
