; Shares out blocks that each run to their end. loop.ll, groups.ll or scheduler.ll supplies @cpu.run_block.
; Only groups.ll is ever asked to run several blocks as one.

; Runs blocks until none is left, giving false, or until about %budget nanoseconds after %began.
;
; The blocks are cut into a region for each core. A core begins with region %home, so that from one launch
; to the next it finds the same data in its cache, and then helps with the others. The caller's home is 0:
; it claims in rising order, and so no block is left waiting for an earlier one that nobody will run.
define i1 @cpu.run_blocks(ptr %thread, ptr %launch, i64 %began, i64 %budget, i32 %home) {
entry:
  %allocated = call i1 @cpu.allocate(ptr %thread)
  %chunk.at = getelementptr %Launch, ptr %launch, i32 0, i32 3
  %limit.at = getelementptr %Launch, ptr %launch, i32 0, i32 4
  %share.at = getelementptr %Launch, ptr %launch, i32 0, i32 5
  %regions.at = getelementptr %Launch, ptr %launch, i32 0, i32 10
  %chunk = load i64, ptr %chunk.at
  %share = load i64, ptr %share.at
  %regions = load i32, ptr %regions.at
  ; A claim of slow blocks can outlast the budget many times over, so the caller also looks at a clock after each
  ; block. That one is cheap and coarse, and is given a tick to spare.
  %is_caller = icmp eq i32 %home, 0
  %began.coarse = call i64 @cpu.time(i32 $coarse_clock)
  %budget.coarse = add i64 %budget, 10000000
  %paused.next.at = getelementptr %Launch, ptr %launch, i32 0, i32 12
  %paused.end.at = getelementptr %Launch, ptr %launch, i32 0, i32 13
  br i1 %allocated, label %start.or.resume, label %no_memory
start.or.resume:
  br i1 %is_caller, label %resume, label %region
resume:
  %paused.next = load i64, ptr %paused.next.at
  %paused.end = load i64, ptr %paused.end.at
  store i64 0, ptr %paused.end.at
  %was_paused = icmp ult i64 %paused.next, %paused.end
  br label %region
no_memory:
  call void @cpu.record_failure(ptr %launch, i64 0, i32 0, i32 $NO_MEMORY)
  br label %leave
region:
  %visited = phi i32 [0, %start.or.resume], [0, %resume], [%visited.next, %region.end]
  %resuming = phi i1 [false, %start.or.resume], [%was_paused, %resume], [false, %region.end]
  %resume.next = phi i64 [0, %start.or.resume], [%paused.next, %resume], [0, %region.end]
  %resume.end = phi i64 [0, %start.or.resume], [%paused.end, %resume], [0, %region.end]
  %turn = add i32 %home, %visited
  %number = urem i32 %turn, %regions
  %number.wide = zext i32 %number to i64
  %start = mul i64 %number.wide, %share
  %taken.at = getelementptr %Launch, ptr %launch, i32 0, i32 11, i32 %number, i32 0
  br i1 %resuming, label %check, label %claim
claim:
  %taken = atomicrmw add ptr %taken.at, i64 %chunk monotonic
  %first = add i64 %start, %taken
  %claim.end = add i64 %first, %chunk
  %inside = icmp ult i64 %taken, %share
  br i1 %inside, label %check, label %region.end
region.end:
  %visited.next = add i32 %visited, 1
  %others = icmp ult i32 %visited.next, %regions
  br i1 %others, label %region, label %leave
check:
  %block = phi i64 [%first, %claim], [%resume.next, %region], [%following, %within], [%following, %glance]
  %end = phi i64 [%claim.end, %claim], [%resume.end, %region], [%end, %within], [%end, %glance]
  %limit = load atomic i64, ptr %limit.at monotonic, align 8
  %wanted = icmp ult i64 %block, %limit
  br i1 %wanted, label %run, label %unwanted
unwanted:  ; A resumed claim may lie in any region, so it says nothing of this one.
  %was_resumed = icmp eq i64 %end, %resume.end
  br i1 %was_resumed, label %claim, label %region.end
run:
  call void @cpu.enter_block(ptr %thread, i64 %block)
  %joined = call i32 @cpu.blocks_to_join(ptr %thread, i64 %block, i64 %end)
  %passed = call i1 @cpu.run_block(ptr %thread, i32 %joined)
  br i1 %passed, label %advance, label %failed
failed:
  %ahead = call i64 @cpu.blocks_ahead(ptr %thread)
  %culprit = add i64 %block, %ahead
  call void @cpu.thread_failed(ptr %launch, i64 %culprit, ptr %thread)
  br label %leave
advance:
  %joined.wide = zext i32 %joined to i64
  %following = add i64 %block, %joined.wide
  %claimed = icmp ult i64 %following, %end
  br i1 %claimed, label %within, label %clock
within:
  br i1 %is_caller, label %glance, label %check
glance:
  %now.coarse = call i64 @cpu.time(i32 $coarse_clock)
  %spent.coarse = sub i64 %now.coarse, %began.coarse
  %in_time.coarse = icmp ult i64 %spent.coarse, %budget.coarse
  br i1 %in_time.coarse, label %check, label %interrupt
interrupt:
  store i64 %following, ptr %paused.next.at
  store i64 %end, ptr %paused.end.at
  br label %leave
clock:
  %now = call i64 @cpu.now()
  %spent = sub i64 %now, %began
  %in_time = icmp ult i64 %spent, %budget
  br i1 %in_time, label %claim, label %pause
pause:
  br label %leave
leave:
  %unfinished = phi i1 [false, %no_memory], [false, %region.end], [false, %failed], [true, %pause], [true, %interrupt]
  call void @cpu.free(ptr %thread)
  ret i1 %unfinished
}

; How many blocks from %block on run as one: those of the claim that are in one row of the grid, as far as there is room.
define i32 @cpu.blocks_to_join(ptr %thread, i64 %block, i64 %claim.end) {
  %index.at = getelementptr %Thread, ptr %thread, i32 0, i32 2, i32 $block_inner
  %count.at = getelementptr %Thread, ptr %thread, i32 0, i32 3, i32 $block_inner
  %first.at = getelementptr %Thread, ptr %thread, i32 0, i32 16
  %index = load i32, ptr %index.at
  %count = load i32, ptr %count.at
  store i32 %index, ptr %first.at
  %size = call i32 @cpu.block_size(ptr %thread)
  %room = udiv i32 $positions, %size
  %in.row = sub i32 %count, %index
  %claimed.wide = sub i64 %claim.end, %block
  %claimed = trunc i64 %claimed.wide to i32
  %available = call i32 @llvm.umin.i32(i32 %in.row, i32 %claimed)
  %most = call i32 @llvm.umin.i32(i32 %available, i32 %room)
  %joined = select i1 $joins_blocks, i32 %most, i32 1
  ret i32 %joined
}

; How far the thread's block is after the first of those that were joined.
define i64 @cpu.blocks_ahead(ptr %thread) {
  %index.at = getelementptr %Thread, ptr %thread, i32 0, i32 2, i32 $block_inner
  %first.at = getelementptr %Thread, ptr %thread, i32 0, i32 16
  %index = load i32, ptr %index.at
  %first = load i32, ptr %first.at
  %ahead = sub i32 %index, %first
  %wide = zext i32 %ahead to i64
  ret i64 %wide
}
