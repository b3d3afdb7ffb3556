; Shares out blocks that may wait for each other. As on a GPU they begin in order, and many are resident at once. One that
; only polls is parked in the launch's queue with its memory, and any core may take it up again.

; Runs blocks until all have finished, giving false, or until about %budget nanoseconds after %began.
; New blocks and parked ones take turns. Once the launch is stopped, the parked ones are only freed.
define i1 @cpu.run_blocks(ptr %thread, ptr %launch, i64 %began, i64 %budget, i32 %home) {
entry:
  %limit.at = getelementptr %Launch, ptr %launch, i32 0, i32 4
  %queue = getelementptr %Launch, ptr %launch, i32 0, i32 14
  %most.at = getelementptr %Queue, ptr %queue, i32 0, i32 1
  %begun.at = getelementptr %Queue, ptr %queue, i32 0, i32 2
  %finished.at = getelementptr %Queue, ptr %queue, i32 0, i32 3
  %epoch.at = getelementptr %Queue, ptr %queue, i32 0, i32 6
  %head.at = getelementptr %Queue, ptr %queue, i32 0, i32 9
  %blocks = load i64, ptr %queue
  %most = load i64, ptr %most.at
  br label %choose
choose:
  %turn = phi i64 [0, %entry], [%turn.next, %clock]
  call void @cpu.lock(ptr %launch)
  %limit = load atomic i64, ptr %limit.at monotonic, align 8
  %begun = load i64, ptr %begun.at
  %finished = load i64, ptr %finished.at
  %epoch = load i64, ptr %epoch.at
  %head = load ptr, ptr %head.at
  %resident = sub i64 %begun, %finished
  %is.going = icmp eq i64 %limit, %blocks
  %any.left = icmp ult i64 %begun, %blocks
  %has.room = icmp ult i64 %resident, %most
  %none.parked = icmp eq ptr %head, null
  %odd = trunc i64 %turn to i1
  %new.is.due = or i1 %odd, %none.parked
  %wanted = and i1 %is.going, %any.left
  %possible = and i1 %wanted, %has.room
  %begins = and i1 %possible, %new.is.due
  br i1 %begins, label %begin, label %no.new
begin:
  call i64 @cpu.count(ptr %begun.at)
  call void @cpu.unlock(ptr %launch)
  call void @cpu.enter_block(ptr %thread, i64 %begun)
  %allocated = call i1 @cpu.allocate(ptr %thread)
  br i1 %allocated, label %start, label %no_memory
no_memory:
  call void @cpu.record_failure(ptr %launch, i64 0, i32 0, i32 $NO_MEMORY)
  br label %retire
start:
  call void @cpu.start_threads(ptr %thread)
  br label %run
no.new:
  br i1 %none.parked, label %nothing, label %take
take:
  %taken = load %Parked, ptr %head
  %following = extractvalue %Parked %taken, 0
  %shared = extractvalue %Parked %taken, 1
  %taken.block = extractvalue %Parked %taken, 2
  %taken.idle = extractvalue %Parked %taken, 3
  store ptr %following, ptr %head.at
  call void @cpu.unlock(ptr %launch)
  %into = ptrtoint ptr getelementptr (%Block, ptr null, i32 0, i32 6) to i64
  %back = sub i64 0, %into
  %scratch = getelementptr i8, ptr %head, i64 %back
  call void @cpu.use_memory(ptr %thread, ptr %shared, ptr %scratch)
  br i1 %is.going, label %run, label %retire
run:
  %block = phi i64 [%begun, %start], [%taken.block, %take]
  %idle.in = phi i64 [-1, %start], [%taken.idle, %take]
  %outcome = call i32 @cpu.resume_block(ptr %thread)
  switch i32 %outcome, label %park [i32 $BLOCK_FINISHED, label %retire  i32 $BLOCK_FAILED, label %failed]
park:
  %is.idle = icmp eq i32 %outcome, $BLOCK_IDLE
  call void @cpu.park(ptr %thread, ptr %launch, i64 %block, i1 %is.idle, i64 %epoch, i64 %idle.in)
  br label %clock
failed:
  call void @cpu.thread_failed(ptr %launch, i64 %block, ptr %thread)
  call void @cpu.report(ptr %thread, i32 0)
  br label %retire
retire:
  call void @cpu.free(ptr %thread)
  call void @cpu.lock(ptr %launch)
  call i64 @cpu.count(ptr %finished.at)
  call void @cpu.meet_if_all_wait(ptr %queue)
  call void @cpu.next_epoch(ptr %queue)
  call void @cpu.unlock(ptr %launch)
  br label %clock
nothing:  ; The blocks that other cores are running may yet be parked.
  call void @cpu.unlock(ptr %launch)
  %all.done = icmp eq i64 %resident, 0
  br i1 %all.done, label %done, label %rest
rest:
  call i32 @sched_yield()
  br label %clock
clock:
  %turn.next = add i64 %turn, 1
  %now = call i64 @cpu.now()
  %spent = sub i64 %now, %began
  %in_time = icmp ult i64 %spent, %budget
  br i1 %in_time, label %choose, label %pause
pause:
  ret i1 true
done:
  ret i1 false
}

; Puts a block at the end of the queue. It counts as idle once in an epoch, and only if its whole run lay in that epoch.
define void @cpu.park(ptr %thread, ptr %launch, i64 %block, i1 %is.idle, i64 %began.in, i64 %idle.in) {
entry:
  %queue = getelementptr %Launch, ptr %launch, i32 0, i32 14
  %epoch.at = getelementptr %Queue, ptr %queue, i32 0, i32 6
  %idle.at = getelementptr %Queue, ptr %queue, i32 0, i32 7
  %lowest.at = getelementptr %Queue, ptr %queue, i32 0, i32 8
  %head.at = getelementptr %Queue, ptr %queue, i32 0, i32 9
  %tail.at = getelementptr %Queue, ptr %queue, i32 0, i32 10
  %shared = call ptr @cpu.shared(ptr %thread, i64 0)
  %scratch = call ptr @cpu.scratch(ptr %thread)
  %parked = getelementptr %Block, ptr %scratch, i32 0, i32 6
  call void @cpu.lock(ptr %launch)
  br i1 %is.idle, label %idle, label %busy
busy:
  call void @cpu.next_epoch(ptr %queue)
  br label %append
idle:
  %epoch = load i64, ptr %epoch.at
  %undisturbed = icmp eq i64 %epoch, %began.in
  %uncounted = icmp ne i64 %epoch, %idle.in
  %counts = and i1 %undisturbed, %uncounted
  br i1 %counts, label %count, label %append
count:
  call i64 @cpu.count(ptr %idle.at)
  atomicrmw umin ptr %lowest.at, i64 %block monotonic
  br label %append
append:
  %counted.in = phi i64 [%idle.in, %busy], [%idle.in, %idle], [%epoch, %count]
  %with.shared = insertvalue %Parked zeroinitializer, ptr %shared, 1
  %with.block = insertvalue %Parked %with.shared, i64 %block, 2
  %record = insertvalue %Parked %with.block, i64 %counted.in, 3
  store %Parked %record, ptr %parked
  %head = load ptr, ptr %head.at
  %tail = load ptr, ptr %tail.at
  %was.empty = icmp eq ptr %head, null
  %link = select i1 %was.empty, ptr %head.at, ptr %tail
  store ptr %parked, ptr %link
  store ptr %parked, ptr %tail.at
  call void @cpu.unlock(ptr %launch)
  ret void
}

define void @cpu.next_epoch(ptr %queue) {
  %epoch.at = getelementptr %Queue, ptr %queue, i32 0, i32 6
  %idle.at = getelementptr %Queue, ptr %queue, i32 0, i32 7
  %lowest.at = getelementptr %Queue, ptr %queue, i32 0, i32 8
  call i64 @cpu.count(ptr %epoch.at)
  store i64 0, ptr %idle.at
  store i64 -1, ptr %lowest.at
  ret void
}

; Adds one, and gives the number before.
define i64 @cpu.count(ptr %counter) {
  %before = atomicrmw add ptr %counter, i64 1 acq_rel
  ret i64 %before
}

; Ends a meeting of the grid if every block has come to it or has finished. The caller holds the lock.
define void @cpu.meet_if_all_wait(ptr %queue) {
entry:
  %finished.at = getelementptr %Queue, ptr %queue, i32 0, i32 3
  %waiting.at = getelementptr %Queue, ptr %queue, i32 0, i32 4
  %meetings.at = getelementptr %Queue, ptr %queue, i32 0, i32 5
  %blocks = load i64, ptr %queue
  %finished = load i64, ptr %finished.at
  %waiting = load i64, ptr %waiting.at
  %accounted = add i64 %finished, %waiting
  %all = icmp eq i64 %accounted, %blocks
  br i1 %all, label %meet, label %done
meet:
  store i64 0, ptr %waiting.at
  call i64 @cpu.count(ptr %meetings.at)
  br label %done
done:
  ret void
}

; cuda.cg.this_grid(). Any handle but 0 will do.
define i64 @cudaCGGetIntrinsicHandle(ptr %thread, i32 %scope) {
  ret i64 1
}

; Its sync(). Between two barriers, the block's first thread to arrive polls for the other blocks.
define i32 @cudaCGSynchronize(ptr %thread, i64 %handle, i32 %flags) {
entry:
  %block = call ptr @cpu.scratch(ptr %thread)
  %earlier = load i32, ptr %block
  %is.first = icmp eq i32 %earlier, 0
  call { i32, i32 } @cpu.barrier(ptr %thread, i32 0)
  br i1 %is.first, label %arrive, label %leave
arrive:
  %launch.at = getelementptr %Thread, ptr %thread, i32 0, i32 13
  %launch = load ptr, ptr %launch.at
  %queue = getelementptr %Launch, ptr %launch, i32 0, i32 14
  %waiting.at = getelementptr %Queue, ptr %queue, i32 0, i32 4
  %meetings.at = getelementptr %Queue, ptr %queue, i32 0, i32 5
  call void @cpu.lock(ptr %launch)
  %before = load i64, ptr %meetings.at
  call i64 @cpu.count(ptr %waiting.at)
  call void @cpu.meet_if_all_wait(ptr %queue)
  call void @cpu.unlock(ptr %launch)
  br label %poll
poll:
  %turn = phi i64 [0, %arrive], [%turn.next, %poll]
  call void @cpu.poll(ptr %thread, i64 %turn, i1 true)
  %meetings = load atomic i64, ptr %meetings.at acquire, align 8
  %turn.next = add i64 %turn, 1
  %still = icmp eq i64 %meetings, %before
  br i1 %still, label %poll, label %leave
leave:
  call { i32, i32 } @cpu.barrier(ptr %thread, i32 0)
  ret i32 0
}
