; Runs a block whose threads never wait for each other: three nested loops, with x innermost.

define i64 @cpu.scratch_size(ptr %thread) {
  ret i64 0
}

; Gives false if a thread fails, and leaves that thread's index and status in %thread.
define i1 @cpu.run_block(ptr %thread) {
entry:
  %width = call i32 @nvvm.read.ptx.sreg.ntid.x(ptr %thread)
  %height = call i32 @nvvm.read.ptx.sreg.ntid.y(ptr %thread)
  %depth = call i32 @nvvm.read.ptx.sreg.ntid.z(ptr %thread)
  %x.at = getelementptr %Thread, ptr %thread, i32 0, i32 0, i32 0
  %y.at = getelementptr %Thread, ptr %thread, i32 0, i32 0, i32 1
  %z.at = getelementptr %Thread, ptr %thread, i32 0, i32 0, i32 2
  %index.at = getelementptr %Thread, ptr %thread, i32 0, i32 4
  br label %plane
plane:
  %z = phi i32 [0, %entry], [%z.next, %plane.end]
  %plane.row = mul i32 %z, %height
  br label %row
row:
  %y = phi i32 [0, %plane], [%y.next, %row.end]
  %row.number = add i32 %plane.row, %y
  %row.index = mul i32 %row.number, %width
  br label %point
point:
  %x = phi i32 [0, %row], [%x.next, %point.end]
  %index = add i32 %row.index, %x
  store i32 %x, ptr %x.at
  store i32 %y, ptr %y.at
  store i32 %z, ptr %z.at
  store i32 %index, ptr %index.at
  call void @cpu.report(ptr %thread, i32 0)
  call void @cpu.run_thread(ptr %thread)
  %status = call i32 @cpu.status(ptr %thread)
  %passed = icmp eq i32 %status, 0
  br i1 %passed, label %point.end, label %failed
point.end:
  %x.next = add nuw nsw i32 %x, 1
  %x.more = icmp ult i32 %x.next, %width
  br i1 %x.more, label %point, label %row.end
row.end:
  %y.next = add nuw nsw i32 %y, 1
  %y.more = icmp ult i32 %y.next, %height
  br i1 %y.more, label %row, label %plane.end
plane.end:
  %z.next = add nuw nsw i32 %z, 1
  %z.more = icmp ult i32 %z.next, %depth
  br i1 %z.more, label %plane, label %done
done:
  ret i1 true
failed:
  ret i1 false
}
