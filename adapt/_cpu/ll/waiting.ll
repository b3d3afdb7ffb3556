; The ways in which a coroutine waits. sync.ll says what the first few are for.

; Waits for all live threads of the block.
define { i32, i32 } @cpu.barrier(ptr %thread, i32 %predicate) {
  %block = call ptr @cpu.scratch(ptr %thread)
  %arrived.at = getelementptr %Block, ptr %block, i32 0, i32 0, i32 0
  %true.at = getelementptr %Block, ptr %block, i32 0, i32 0, i32 1
  %released.at = getelementptr %Block, ptr %block, i32 0, i32 1
  %site.at = getelementptr %Block, ptr %block, i32 0, i32 2
  %arrived = load i32, ptr %arrived.at
  %true = load i32, ptr %true.at

  %site = call i32 @cpu.site()
  %their_site = load i32, ptr %site.at
  store i32 %site, ptr %site.at
  %not_first = icmp ne i32 %arrived, 0
  %elsewhere = icmp ne i32 %site, %their_site
  %diverged = select i1 %not_first, i1 %elsewhere, i1 false
  %wrong = and i1 %diverged, $debug
  call void @cpu.fail_if(ptr %thread, i1 %wrong, i32 $DIVERGENT_BARRIER)

  %holds = icmp ne i32 %predicate, 0
  %vote = zext i1 %holds to i32
  %arrived.new = add i32 %arrived, 1
  %true.new = add i32 %true, %vote
  store i32 %arrived.new, ptr %arrived.at
  store i32 %true.new, ptr %true.at
  call void @cpu.wait(ptr %thread, i32 2)
  %tally = load { i32, i32 }, ptr %released.at
  ret { i32, i32 } %tally
}

; PTX lets a sleep be of any length from zero.
define void @cpu.nanosleep(ptr %thread, i32 %nanoseconds) {
  call void @cpu.wait(ptr %thread, i32 1)
  ret void
}

; Waits in the warp's set number %set, and gives the lanes that were released together.
define i32 @cpu.request(ptr %thread, i32 %set, i64 %request, i32 %value) {
  %warp = call ptr @cpu.warp(ptr %thread)
  %lane = call i32 @nvvm.read.ptx.sreg.laneid(ptr %thread)
  %request.at = getelementptr %Warp, ptr %warp, i32 0, i32 5, i32 %lane
  %value.at = getelementptr %Warp, ptr %warp, i32 0, i32 6, i32 %lane
  %group.at = getelementptr %Warp, ptr %warp, i32 0, i32 8, i32 %lane
  store i64 %request, ptr %request.at
  store i32 %value, ptr %value.at
  call void @cpu.wait(ptr %thread, i32 %set)
  %group = load i32, ptr %group.at
  ret i32 %group
}

; Waits for the live lanes of %mask, and gives them.
define i32 @cpu.meet(ptr %thread, i32 %operation, i32 %mask, i32 %value) {
  %bit = call i32 @cpu.lane_bit(ptr %thread)
  %own = and i32 %mask, %bit
  %outside = icmp eq i32 %own, 0
  call void @cpu.fail_if(ptr %thread, i1 %outside, i32 $OUTSIDE_MASK)
  %operation.wide = zext i32 %operation to i64
  %mask.wide = zext i32 %mask to i64
  %high = shl i64 %operation.wide, 32
  %request = or i64 %high, %mask.wide
  %group = call i32 @cpu.request(ptr %thread, i32 3, i64 %request, i32 %value)
  ret i32 %group
}

define ptr @cpu.published(ptr %thread) {
  %warp = call ptr @cpu.warp(ptr %thread)
  %values = getelementptr %Warp, ptr %warp, i32 0, i32 7
  ret ptr %values
}

define i32 @cpu.value_from(ptr %thread, i32 %group, i32 %distance) {
  %lane = call i32 @nvvm.read.ptx.sreg.laneid(ptr %thread)
  %wanted = add i32 %lane, %distance
  %source = and i32 %wanted, 31
  %values = call ptr @cpu.published(ptr %thread)
  %at = getelementptr i32, ptr %values, i32 %source
  %value = load i32, ptr %at
  %shifted = lshr i32 %group, %source
  %present = trunc i32 %shifted to i1
  %received = select i1 %present, i32 %value, i32 0
  ret i32 %received
}

define i32 @cpu.activemask(ptr %thread) {
  %site = call i32 @cpu.site()
  %request = zext i32 %site to i64
  %group = call i32 @cpu.request(ptr %thread, i32 4, i64 %request, i32 0)
  ret i32 %group
}

; Begins turn number %turn of a loop that polls. Most such loops end at once, so it gives way only at every 16th.
; %is_idle says that the loop's turns change nothing.
define void @cpu.poll(ptr %thread, i64 %turn, i1 %is_idle) {
entry:
  %phase = and i64 %turn, 15
  %due = icmp eq i64 %phase, 15
  br i1 %due, label %give_way, label %done
give_way:
  %block = call ptr @cpu.scratch(ptr %thread)
  %polling.at = getelementptr %Block, ptr %block, i32 0, i32 4
  %idle.at = getelementptr %Block, ptr %block, i32 0, i32 5
  %again = icmp ugt i64 %turn, 15
  %did.nothing = and i1 %is_idle, %again
  %one.if.idle = zext i1 %did.nothing to i32
  %polling = load i32, ptr %polling.at
  %idle = load i32, ptr %idle.at
  %polling.new = add i32 %polling, 1
  %idle.new = add i32 %idle, %one.if.idle
  store i32 %polling.new, ptr %polling.at
  store i32 %idle.new, ptr %idle.at
  call void @cpu.wait(ptr %thread, i32 1)
  br label %done
done:
  ret void
}
