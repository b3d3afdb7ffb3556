; Runs a block whose threads never wait for each other: three nested loops, in the order that axes.py chose.
; The inner loop covers only the span of each row that is within the kernel's bounds (guards.py).

define i64 @cpu.scratch_size(ptr %thread) {
  ret i64 0
}

; Gives false if a thread fails, and leaves that thread's index and status in %thread.
define i1 @cpu.run_block(ptr %thread) {
entry:
  %bounds = alloca %Span
  %likely = alloca %Span
  %i.count = call i32 @cpu.block_extent(ptr %thread, i32 $outer)
  %j.count = call i32 @cpu.block_extent(ptr %thread, i32 $middle)
  %k.count = call i32 @cpu.block_extent(ptr %thread, i32 $inner)
  %whole = insertvalue %Span zeroinitializer, i32 %k.count, 1
  %i.at = getelementptr %Dim, ptr %thread, i32 0, i32 $outer
  %j.at = getelementptr %Dim, ptr %thread, i32 0, i32 $middle
  %k.at = getelementptr %Dim, ptr %thread, i32 0, i32 $inner
  br label %plane
plane:
  %i = phi i32 [0, %entry], [%i.next, %plane.end]
  br label %row
row:
  %j = phi i32 [0, %plane], [%j.next, %row.end]
  store i32 %i, ptr %i.at
  store i32 %j, ptr %j.at
  store i32 0, ptr %k.at
  store %Span %whole, ptr %bounds
  store %Span %whole, ptr %likely
  call void @cpu.find_spans(ptr %thread, ptr %bounds, ptr %likely)
  %bounds.found = load %Span, ptr %bounds
  %likely.found = load %Span, ptr %likely
  %passed = call i1 @cpu.$run_row(ptr %thread, %Span %bounds.found, %Span %likely.found)
  br i1 %passed, label %row.end, label %failed
row.end:
  %j.next = add nuw nsw i32 %j, 1
  %j.more = icmp ult i32 %j.next, %j.count
  br i1 %j.more, label %row, label %plane.end
plane.end:
  %i.next = add nuw nsw i32 %i, 1
  %i.more = icmp ult i32 %i.next, %i.count
  br i1 %i.more, label %plane, label %done
done:
  ret i1 true
failed:
  ret i1 false
}

; For a kernel in which no comparison has a likely result.
define i1 @cpu.run_whole_row(ptr %thread, %Span %bounds, %Span %likely) {
  %first = extractvalue %Span %bounds, 0
  %end = extractvalue %Span %bounds, 1
  %passed = call i1 @cpu.run_span(ptr %thread, i32 %first, i32 %end, i1 false)
  ret i1 %passed
}

; Runs the threads before the likely span, those in it, and those after it. The two edges are turns of one
; loop, so that they share a copy of the kernel.
define i1 @cpu.run_split_row(ptr %thread, %Span %bounds, %Span %likely) {
entry:
  %first = extractvalue %Span %bounds, 0
  %end = extractvalue %Span %bounds, 1
  %likely.first = extractvalue %Span %likely, 0
  %likely.end = extractvalue %Span %likely, 1
  %inner.first = call i32 @cpu.clamp(i32 %likely.first, i32 %first, i32 %end)
  %inner.end = call i32 @cpu.clamp(i32 %likely.end, i32 %inner.first, i32 %end)
  br label %edge
edge:
  %from = phi i32 [%first, %entry], [%inner.end, %inner]
  %to = phi i32 [%inner.first, %entry], [%end, %inner]
  %edge.passed = call i1 @cpu.run_span(ptr %thread, i32 %from, i32 %to, i1 false)
  %more = icmp ult i32 %to, %end
  %onward = and i1 %edge.passed, %more
  br i1 %onward, label %inner, label %done
inner:
  %inner.passed = call i1 @cpu.run_span(ptr %thread, i32 %inner.first, i32 %inner.end, i1 true)
  br i1 %inner.passed, label %edge, label %done, !llvm.loop !0
done:
  %passed = phi i1 [%edge.passed, %edge], [false, %inner]
  ret i1 %passed
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}

define i1 @cpu.run_span(ptr %thread, i32 %first, i32 %end, i1 %likely) {
entry:
  %k.at = getelementptr %Dim, ptr %thread, i32 0, i32 $inner
  %likely.at = getelementptr %Thread, ptr %thread, i32 0, i32 11
  store i1 %likely, ptr %likely.at
  %any = icmp ult i32 %first, %end
  br i1 %any, label %point, label %done
point:
  %k = phi i32 [%first, %entry], [%k.next, %point.end]
  store i32 %k, ptr %k.at
  call void @cpu.update_index(ptr %thread)
  call void @cpu.report(ptr %thread, i32 0)
  call void @cpu.run_thread(ptr %thread)
  %status = call i32 @cpu.status(ptr %thread)
  %passed = icmp eq i32 %status, 0
  br i1 %passed, label %point.end, label %failed
point.end:
  %k.next = add nuw nsw i32 %k, 1
  %k.more = icmp ult i32 %k.next, %end
  br i1 %k.more, label %point, label %done
done:
  ret i1 true
failed:
  ret i1 false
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

define void @cpu.update_index(ptr %thread) {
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
  ret void
}
