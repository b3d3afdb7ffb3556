; Works out which threads of a row pass the comparisons that guards.py found.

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

declare i32 @llvm.umax.i32(i32, i32)
declare i32 @llvm.umin.i32(i32, i32)
declare i64 @llvm.umin.i64(i64, i64)
