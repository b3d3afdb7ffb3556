; Works out which threads of a row pass the comparisons that guards.py found, and what else all copies of rows.ll share.

; The threads from the first index up to, but not including, the second. It is empty unless they rise.
%Span = type { i32, i32 }

; Narrows %span to threads whose index, %base for the row's first thread, lies from %low up to %high.
; All three count round a circle of 2^64 values, so signs do not matter and no sum can overflow. If the
; index leaves that arc and enters it again within the row, only the first stay is kept.
define void @cpu.keep_between(ptr %span, i64 %base, i64 %low, i64 %high) {
  %arc = sub i64 %high, %low
  %past = sub i64 %base, %low
  %short = sub i64 %low, %base
  %rest = sub i64 %high, %base
  %within = icmp ult i64 %past, %arc
  %wait = select i1 %within, i64 0, i64 %short
  %stay = select i1 %within, i64 %rest, i64 %arc
  %first = call i32 @cpu.at_most_a_row(i64 %wait)
  %count = call i32 @cpu.at_most_a_row(i64 %stay)
  %end = add i32 %first, %count
  %end.at = getelementptr %Span, ptr %span, i32 0, i32 1
  %first.old = load i32, ptr %span
  %end.old = load i32, ptr %end.at
  %first.new = call i32 @llvm.umax.i32(i32 %first.old, i32 %first)
  %end.new = call i32 @llvm.umin.i32(i32 %end.old, i32 %end)
  store i32 %first.new, ptr %span
  store i32 %end.new, ptr %end.at
  ret void
}

; The same for the threads whose index lies off that arc.
define void @cpu.keep_outside(ptr %span, i64 %base, i64 %low, i64 %high) {
entry:
  %all = icmp eq i64 %low, %high
  br i1 %all, label %done, label %narrow
narrow:
  call void @cpu.keep_between(ptr %span, i64 %base, i64 %high, i64 %low)
  br label %done
done:
  ret void
}

define i32 @cpu.at_most_a_row(i64 %count) {
  %least = call i64 @llvm.umin.i64(i64 %count, i64 $max_threads)
  %narrow = trunc i64 %least to i32
  ret i32 %narrow
}

; One function for each predicate of icmp: it keeps threads for which `index <predicate> %x` holds.
define void @cpu.keep.slt(ptr %s, i64 %b, i64 %x) {                      call void @cpu.keep_between(ptr %s, i64 %b, i64 $lowest, i64 %x)  ret void }
define void @cpu.keep.sge(ptr %s, i64 %b, i64 %x) {                      call void @cpu.keep_outside(ptr %s, i64 %b, i64 $lowest, i64 %x)  ret void }
define void @cpu.keep.sgt(ptr %s, i64 %b, i64 %x) { %y = add i64 %x, 1   call void @cpu.keep_between(ptr %s, i64 %b, i64 %y, i64 $lowest)  ret void }
define void @cpu.keep.sle(ptr %s, i64 %b, i64 %x) { %y = add i64 %x, 1   call void @cpu.keep_outside(ptr %s, i64 %b, i64 %y, i64 $lowest)  ret void }
define void @cpu.keep.ult(ptr %s, i64 %b, i64 %x) {                      call void @cpu.keep_between(ptr %s, i64 %b, i64 0, i64 %x)        ret void }
define void @cpu.keep.uge(ptr %s, i64 %b, i64 %x) {                      call void @cpu.keep_outside(ptr %s, i64 %b, i64 0, i64 %x)        ret void }
define void @cpu.keep.ugt(ptr %s, i64 %b, i64 %x) { %y = add i64 %x, 1   call void @cpu.keep_between(ptr %s, i64 %b, i64 %y, i64 0)        ret void }
define void @cpu.keep.ule(ptr %s, i64 %b, i64 %x) { %y = add i64 %x, 1   call void @cpu.keep_outside(ptr %s, i64 %b, i64 %y, i64 0)        ret void }
define void @cpu.keep.eq(ptr %s, i64 %b, i64 %x)  { %y = add i64 %x, 1   call void @cpu.keep_between(ptr %s, i64 %b, i64 %x, i64 %y)       ret void }
define void @cpu.keep.ne(ptr %s, i64 %b, i64 %x)  { %y = add i64 %x, 1   call void @cpu.keep_outside(ptr %s, i64 %b, i64 %x, i64 %y)       ret void }

; Gives an end of a span, and hides from LLVM how it was found. LLVM would work that out again for each version of the loop.
define i32 @cpu.hide(i32 %end) {
  %hidden = call i32 asm "", "=r,0"(i32 %end) nounwind willreturn memory(none)
  %small = and i32 %hidden, 2047
  ret i32 %small
}

; The part of a span, in the row at position %start, that lies from position %first up to %end. Only a group can cut a row.
define %Span @cpu.within_group(%Span %span, i32 %start, i32 %first, i32 %end) {
  %span.first = extractvalue %Span %span, 0
  %span.end = extractvalue %Span %span, 1
  %skipped = call i32 @llvm.usub.sat.i32(i32 %first, i32 %start)
  %left = sub i32 %end, %start
  %from = call i32 @cpu.clamp(i32 %skipped, i32 %span.first, i32 $max_threads)
  %to = call i32 @llvm.umin.i32(i32 %left, i32 %span.end)
  %half = insertvalue %Span poison, i32 %from, 0
  %cut = insertvalue %Span %half, i32 %to, 1
  %part = select i1 $is_split, %Span %cut, %Span %span
  ret %Span %part
}

; Sets blockIdx to that of the block %ahead places after the first, where several blocks run as one.
define void @cpu.enter_joined_block(ptr %thread, i32 %ahead) {
entry:
  br i1 $joins_blocks, label %enter, label %done
enter:
  %first.at = getelementptr %Thread, ptr %thread, i32 0, i32 16
  %index.at = getelementptr %Thread, ptr %thread, i32 0, i32 2, i32 $block_inner
  %first = load i32, ptr %first.at
  %index = add nuw nsw i32 %first, %ahead
  store i32 %index, ptr %index.at
  br label %done
done:
  ret void
}

; The result of a bound, which every thread that runs has passed. LLVM still needs to know that it has, in
; order to see that an index like `i - 1` is not negative.
define i1 @cpu.bound(ptr %thread, i1 %expected, i1 %computed) {
  %holds = icmp eq i1 %computed, %expected
  call void @llvm.assume(i1 %holds)
  ret i1 %expected
}

declare void @llvm.assume(i1)

; The result of another guard: %expected within the likely span, and %computed elsewhere.
define i1 @cpu.likely(ptr %thread, i1 %expected, i1 %computed) {
  %at = getelementptr %Thread, ptr %thread, i32 0, i32 11
  %within = load i1, ptr %at
  %result = select i1 %within, i1 %expected, i1 %computed
  ret i1 %result
}

; Gives %most if that is below %least.
define i32 @cpu.clamp(i32 %value, i32 %least, i32 %most) {
  %raised = call i32 @llvm.umax.i32(i32 %value, i32 %least)
  %clamped = call i32 @llvm.umin.i32(i32 %raised, i32 %most)
  ret i32 %clamped
}

define i32 @cpu.block_extent(ptr %thread, i32 %axis) {
  %n = add i32 %axis, 3
  %extent = call i32 @cpu.register(ptr %thread, i32 %n)
  ret i32 %extent
}

; Sets the thread's index and its position, from its threadIdx.
define void @cpu.update_index(ptr %thread, i64 %row.start) {
  %x = call i32 @nvvm.read.ptx.sreg.tid.x(ptr %thread)
  %y = call i32 @nvvm.read.ptx.sreg.tid.y(ptr %thread)
  %z = call i32 @nvvm.read.ptx.sreg.tid.z(ptr %thread)
  %width = call i32 @nvvm.read.ptx.sreg.ntid.x(ptr %thread)
  %height = call i32 @nvvm.read.ptx.sreg.ntid.y(ptr %thread)
  %plane = mul i32 %z, %height
  %row = add i32 %plane, %y
  %start = mul i32 %row, %width
  %index = add i32 %start, %x
  %index.at = getelementptr %Thread, ptr %thread, i32 0, i32 4
  store i32 %index, ptr %index.at
  %k = call i32 @cpu.register(ptr %thread, i32 $inner)
  %k.wide = zext i32 %k to i64
  %position = add nuw nsw i64 %row.start, %k.wide
  %position.at = getelementptr %Thread, ptr %thread, i32 0, i32 12
  store i64 %position, ptr %position.at
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
; The rows of a tile are short. A loop that took several vectors at each turn would leave them to its scalar remainder.
!1 = distinct !{!1, !{!"llvm.loop.interleave.count", i32 1}, !{!"llvm.loop.unroll.runtime.disable"}}

declare i32 @llvm.umax.i32(i32, i32)
declare i32 @llvm.umin.i32(i32, i32)
declare i64 @llvm.umin.i64(i64, i64)
