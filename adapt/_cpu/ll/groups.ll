; Runs a block of a kernel that is split into regions, or several blocks as one. split/__init__.py has the design.
; runtime.py supplies @cpu.first_region and @cpu.run_region.

; Adjacent threads that are at the same place in the kernel. Its record lies at the position of its first thread.
%Group = type {
  i32,        ; 0 the position after its last thread
  [2 x i32],  ; 1 its next region, for threads in the states READY and READY_OTHERWISE
  %Common     ; 2
}

; Lies at the start of the scratch memory. The arrays of own values follow it.
%Block = type {
  [$max_threads x i32],  ; 0 the value that each thread has brought to a warp operation
  [$positions x i8],     ; 1 each thread's state: `State` in abi.py
  [32 x i8],             ; 2 a margin, since states are read 32 at a time
  [32 x i32],            ; 3 the lanes of each warp that were released together
  i32,                   ; 4 the true predicates at the barrier that is filling
  { i32, i32 },          ; 5 the threads at the barrier last released, and their true predicates
  [$positions x %Group]  ; 6
}

; A copy of what was brought, made on release, since one group moves on before the next has read. It has margins, because
; a shuffle reads before it knows whether its source is in the warp. It lies apart so that LLVM can vectorise any shuffle.
%Published = type { [32 x i32], [$max_threads x i32], [32 x i32] }

define i64 @cpu.header_size() {
  %size = call i64 @cpu.pad(i64 ptrtoint (ptr getelementptr (%Block, ptr null, i32 1) to i64))
  ret i64 %size
}

define i64 @cpu.scratch_size(ptr %thread) {
  %header = call i64 @cpu.header_size()
  %size = add i64 %header, $own_bytes
  ret i64 %size
}

; Runs each group until it waits, and then releases those that can go on.
; Gives false if a thread fails, and leaves that thread's index and status in %thread.
define i1 @cpu.run_block(ptr %thread, i32 %joined) {
entry:
  %margins = alloca %Published, align 64
  %published = getelementptr inbounds %Published, ptr %margins, i32 0, i32 1
  %published.at = getelementptr %Thread, ptr %thread, i32 0, i32 17
  store ptr %published, ptr %published.at
  %block = call ptr @cpu.scratch(ptr %thread)
  %block.size = call i32 @cpu.block_size(ptr %thread)
  %count = mul nuw nsw i32 %block.size, %joined
  %common = getelementptr %Thread, ptr %thread, i32 0, i32 14
  call void @cpu.start_group(ptr %thread, ptr %block, i32 %count)
  br label %look
look:
  %first = phi i32 [0, %entry], [0, %release], [%end, %skip], [%first, %stop], [%first, %wait]
  %group = getelementptr %Block, ptr %block, i32 0, i32 6, i32 %first
  %group.common = getelementptr %Group, ptr %group, i32 0, i32 2
  %states = getelementptr %Block, ptr %block, i32 0, i32 1, i32 %first
  %state = load i8, ptr %states
  %end = call i32 @cpu.keep_alike(ptr %block, i32 %first)
  %size = sub i32 %end, %first
  %ready = icmp ule i8 %state, $READY_OTHERWISE
  br i1 %ready, label %resume, label %skip
resume:
  %region.at = getelementptr %Group, ptr %group, i32 0, i32 1, i8 %state
  %region.first = load i32, ptr %region.at
  %saved = load %Common, ptr %group.common
  store %Common %saved, ptr %common
  br label %run
run:
  %region = phi i32 [%region.first, %resume], [%next, %ran], [%next, %pass]
  %outcome = call { i32, i32, i32 } @cpu.run_region(ptr %thread, i32 %region, i32 %first, i32 %end)
  %how = extractvalue { i32, i32, i32 } %outcome, 0
  %next = extractvalue { i32, i32, i32 } %outcome, 1
  %otherwise = extractvalue { i32, i32, i32 } %outcome, 2
  br label %ran
ran:
  switch i32 %how, label %stop [
    i32 $READY, label %run  i32 $FAILED, label %failed  i32 $AT_BARRIER, label %barrier  i32 $FINISHED, label %finish
  ]
barrier:  ; A group that is the whole block has nobody to wait for.
  %is.alone = icmp eq i32 %size, %count
  br i1 %is.alone, label %pass, label %stop
pass:
  call void @cpu.close_tally(ptr %block, i32 %count)
  br label %run
finish:
  %is.all = icmp eq i32 %size, %count
  br i1 %is.all, label %done, label %stop
stop:
  %next.at = getelementptr %Group, ptr %group, i32 0, i32 1, i32 0
  %otherwise.at = getelementptr %Group, ptr %group, i32 0, i32 1, i32 1
  store i32 %next, ptr %next.at
  store i32 %otherwise, ptr %otherwise.at
  %current = load %Common, ptr %common
  store %Common %current, ptr %group.common
  %forked = icmp eq i32 %how, $FORKED  ; if so, each thread has set its own state
  br i1 %forked, label %look, label %wait
wait:
  %how.byte = trunc i32 %how to i8
  call void @llvm.memset.p0.i32(ptr %states, i8 %how.byte, i32 %size, i1 false)
  br label %look
skip:
  %more = icmp ult i32 %end, %count
  br i1 %more, label %look, label %release
release:
  %released = call i1 @cpu.release(ptr %thread, ptr %block, i32 %count)
  br i1 %released, label %look, label %ended
ended:
  %status = call i32 @cpu.status(ptr %thread)
  %passed = icmp eq i32 %status, 0
  br i1 %passed, label %done, label %failed
done:
  ret i1 true
failed:
  ret i1 false
}

; Makes the whole block one group. The lanes that the last warp lacks count as finished.
define void @cpu.start_group(ptr %thread, ptr %block, i32 %count) {
  %states = getelementptr %Block, ptr %block, i32 0, i32 1
  %beyond = getelementptr i8, ptr %states, i32 %count
  call void @llvm.memset.p0.i32(ptr %states, i8 $READY, i32 %count, i1 false)
  store <32 x i8> splat (i8 $FINISHED), ptr %beyond, align 1
  %true.at = getelementptr %Block, ptr %block, i32 0, i32 4
  store i32 0, ptr %true.at
  %size = call i32 @cpu.block_size(ptr %thread)
  %region = call i32 @cpu.first_region(i32 %size)
  %with.end = insertvalue %Group zeroinitializer, i32 %count, 0
  %with.region = insertvalue %Group %with.end, i32 %region, 1, 0
  %group = getelementptr %Block, ptr %block, i32 0, i32 6
  store %Group %with.region, ptr %group
  ret void
}

; Cuts the group at %first where the state of its threads first changes, and gives its new end.
define i32 @cpu.keep_alike(ptr %block, i32 %first) {
entry:
  %group = getelementptr %Block, ptr %block, i32 0, i32 6, i32 %first
  %end = load i32, ptr %group
  %state.at = getelementptr %Block, ptr %block, i32 0, i32 1, i32 %first
  %state = load i8, ptr %state.at
  br label %compare
compare:
  %position = phi i32 [%first, %entry], [%position.next, %compare]
  %same = call i32 @cpu.lanes_in_state(ptr %block, i32 %position, i8 %state)
  %others = xor i32 %same, -1
  %all = icmp eq i32 %others, 0
  %position.next = add i32 %position, 32
  %within = icmp ult i32 %position.next, %end
  %onward = and i1 %all, %within
  br i1 %onward, label %compare, label %found
found:
  %alike = call i32 @cpu.lowest_lane(i32 %others)
  %change = add i32 %position, %alike
  %is.inside = icmp ult i32 %change, %end
  br i1 %is.inside, label %cut, label %whole
cut:
  %record = load %Group, ptr %group
  %rest = getelementptr %Block, ptr %block, i32 0, i32 6, i32 %change
  store %Group %record, ptr %rest
  store i32 %change, ptr %group
  ret i32 %change
whole:
  ret i32 %end
}

; Those of the 32 threads from %position on that are in a state.
define i32 @cpu.lanes_in_state(ptr %block, i32 %position, i8 %state) {
  %at = getelementptr %Block, ptr %block, i32 0, i32 1, i32 %position
  %states = load <32 x i8>, ptr %at, align 1
  %one = insertelement <32 x i8> poison, i8 %state, i32 0
  %each = shufflevector <32 x i8> %one, <32 x i8> poison, <32 x i32> zeroinitializer
  %equal = icmp eq <32 x i8> %states, %each
  %lanes = bitcast <32 x i1> %equal to i32
  ret i32 %lanes
}

; When no thread is ready: readies each warp whose live lanes are at one operation, or else all at the barrier.
; Gives whether any thread is ready now. If none is and some wait, it reports the first as deadlocked.
define i1 @cpu.release(ptr %thread, ptr %block, i32 %count) {
entry:
  br label %examine
examine:
  %position = phi i32 [0, %entry], [%position.next, %examined]
  %any.before = phi i1 [false, %entry], [%any, %examined]
  %stuck.before = phi i32 [-1, %entry], [%stuck, %examined]
  %arrived.before = phi i32 [0, %entry], [%arrived, %examined]
  %finished = call i32 @cpu.lanes_in_state(ptr %block, i32 %position, i8 $FINISHED)
  %at.barrier = call i32 @cpu.lanes_in_state(ptr %block, i32 %position, i8 $AT_BARRIER)
  %live = xor i32 %finished, -1
  %meeting = xor i32 %live, %at.barrier
  %arrivals = call i32 @llvm.ctpop.i32(i32 %at.barrier)
  %arrived = add i32 %arrived.before, %arrivals
  %none = icmp eq i32 %meeting, 0
  br i1 %none, label %examined, label %compare
compare:
  %lane = call i32 @cpu.lowest_lane(i32 %meeting)
  %waiter = add i32 %position, %lane
  %request.at = getelementptr %Block, ptr %block, i32 0, i32 1, i32 %waiter
  %request = load i8, ptr %request.at
  %agreeing = call i32 @cpu.lanes_in_state(ptr %block, i32 %position, i8 %request)
  %complete = icmp eq i32 %agreeing, %live
  %earliest = call i32 @llvm.umin.i32(i32 %stuck.before, i32 %waiter)
  br i1 %complete, label %publish, label %examined
publish:
  call void @cpu.publish(ptr %thread, ptr %block, i32 %position, i32 %live)
  call void @cpu.make_ready(ptr %block, i32 %position)
  br label %examined
examined:
  %any = phi i1 [%any.before, %examine], [%any.before, %compare], [true, %publish]
  %stuck = phi i32 [%stuck.before, %examine], [%earliest, %compare], [%stuck.before, %publish]
  %position.next = add i32 %position, 32
  %more = icmp ult i32 %position.next, %count
  br i1 %more, label %examine, label %decide
decide:
  br i1 %any, label %released, label %no.warp
no.warp:
  %is.stuck = icmp ne i32 %stuck, -1
  br i1 %is.stuck, label %deadlock, label %barrier
deadlock:
  %index.at = getelementptr %Thread, ptr %thread, i32 0, i32 4
  store i32 %stuck, ptr %index.at
  call void @cpu.report(ptr %thread, i32 $DEADLOCK)
  ret i1 false
barrier:
  call void @cpu.close_tally(ptr %block, i32 %arrived)
  %all.finished = icmp eq i32 %arrived, 0
  br i1 %all.finished, label %ended, label %open
open:
  %warp = phi i32 [0, %barrier], [%warp.next, %open]
  call void @cpu.make_ready(ptr %block, i32 %warp)
  %warp.next = add i32 %warp, 32
  %more.warps = icmp ult i32 %warp.next, %count
  br i1 %more.warps, label %open, label %released
released:
  ret i1 true
ended:
  ret i1 false
}

; Readies the live lanes of the warp at %position.
define void @cpu.make_ready(ptr %block, i32 %position) {
  %at = getelementptr %Block, ptr %block, i32 0, i32 1, i32 %position
  %states = load <32 x i8>, ptr %at, align 1
  %finished = icmp eq <32 x i8> %states, splat (i8 $FINISHED)
  %new = select <32 x i1> %finished, <32 x i8> %states, <32 x i8> splat (i8 $READY)
  store <32 x i8> %new, ptr %at, align 1
  ret void
}

; Lets the %live lanes of the warp at %position read each other's values. The others' are zero.
define void @cpu.publish(ptr %thread, ptr %block, i32 %position, i32 %live) {
entry:
  %brought = getelementptr %Block, ptr %block, i32 0, i32 0, i32 %position
  %all = call ptr @cpu.all_published(ptr %thread)
  %published = getelementptr i32, ptr %all, i32 %position
  %number = lshr i32 %position, 5
  %companions = getelementptr %Block, ptr %block, i32 0, i32 3, i32 %number
  store i32 %live, ptr %companions
  %values = load <32 x i32>, ptr %brought, align 4
  %chosen = bitcast i32 %live to <32 x i1>
  %present = select <32 x i1> %chosen, <32 x i32> %values, <32 x i32> zeroinitializer
  store <32 x i32> %present, ptr %published, align 4
  ret void
}

define void @cpu.close_tally(ptr %block, i32 %arrived) {
  %true.at = getelementptr %Block, ptr %block, i32 0, i32 4
  %tally.at = getelementptr %Block, ptr %block, i32 0, i32 5
  %true = load i32, ptr %true.at
  %half = insertvalue { i32, i32 } poison, i32 %arrived, 0
  %tally = insertvalue { i32, i32 } %half, i32 %true, 1
  store { i32, i32 } %tally, ptr %tally.at
  store i32 0, ptr %true.at
  ret void
}
