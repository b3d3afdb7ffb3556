; Runs a block whose threads never wait for each other: three nested loops, in the order that axes.py chose.

define i64 @cpu.scratch_size(ptr %thread) {
  ret i64 0
}

; Gives false if a thread fails, and leaves that thread's index and status in %thread.
define i1 @cpu.run_block(ptr %thread) {
entry:
  %i.count = call i32 @cpu.block_extent(ptr %thread, i32 $outer)
  %j.count = call i32 @cpu.block_extent(ptr %thread, i32 $middle)
  %k.count = call i32 @cpu.block_extent(ptr %thread, i32 $inner)
  %i.at = getelementptr %Dim, ptr %thread, i32 0, i32 $outer
  %j.at = getelementptr %Dim, ptr %thread, i32 0, i32 $middle
  %k.at = getelementptr %Dim, ptr %thread, i32 0, i32 $inner
  br label %plane
plane:
  %i = phi i32 [0, %entry], [%i.next, %plane.end]
  br label %row
row:
  %j = phi i32 [0, %plane], [%j.next, %row.end]
  br label %point
point:
  %k = phi i32 [0, %row], [%k.next, %point.end]
  store i32 %i, ptr %i.at
  store i32 %j, ptr %j.at
  store i32 %k, ptr %k.at
  call void @cpu.update_index(ptr %thread)
  call void @cpu.report(ptr %thread, i32 0)
  call void @cpu.run_thread(ptr %thread)
  %status = call i32 @cpu.status(ptr %thread)
  %passed = icmp eq i32 %status, 0
  br i1 %passed, label %point.end, label %failed
point.end:
  %k.next = add nuw nsw i32 %k, 1
  %k.more = icmp ult i32 %k.next, %k.count
  br i1 %k.more, label %point, label %row.end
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
