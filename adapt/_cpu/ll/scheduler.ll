; Runs a block whose threads wait for each other. It sweeps over the warps, resuming the lanes that are
; ready, until none is. Then either all live threads are at a barrier, or the block is deadlocked.

define i64 @cpu.scratch_size(ptr %thread) {
  %count = call i32 @cpu.block_size(ptr %thread)
  %end = call ptr @cpu.frame(ptr null, i32 %count, i32 %count)
  %size = ptrtoint ptr %end to i64
  ret i64 %size
}

define ptr @cpu.frame(ptr %block, i32 %count, i32 %index) {
  %records.end = getelementptr %Block, ptr null, i32 0, i32 7, i32 %count
  %records = ptrtoint ptr %records.end to i64
  %header = call i64 @cpu.pad(i64 %records)
  %exact = call i64 @cpu.coroutine(ptr null, ptr null)
  %stride = call i64 @cpu.pad(i64 %exact)
  %wide = zext i32 %index to i64
  %before = mul i64 %wide, %stride
  %offset = add i64 %header, %before
  %frame = getelementptr i8, ptr %block, i64 %offset
  ret ptr %frame
}

; Gives false if a thread fails, and leaves that thread's index and status in %model.
define i1 @cpu.run_block(ptr %model, i32 %joined) {
  call void @cpu.start_threads(ptr %model)
  %outcome = call i32 @cpu.resume_block(ptr %model)
  %passed = icmp eq i32 %outcome, $BLOCK_FINISHED
  ret i1 %passed
}

; Gives an `Outcome` (abi.py). A block whose threads poll stops when they get nowhere, and from time to time anyway.
define i32 @cpu.resume_block(ptr %model) {
entry:
  %block = call ptr @cpu.scratch(ptr %model)
  %count = call i32 @cpu.block_size(ptr %model)
  %last = sub i32 %count, 1
  %last.warp = lshr i32 %last, 5
  %polling.at = getelementptr %Block, ptr %block, i32 0, i32 4
  %idle.at = getelementptr %Block, ptr %block, i32 0, i32 5
  br label %sweep
sweep:
  %is.first = phi i1 [true, %entry], [false, %onward], [false, %released]
  %polled.before = phi i32 [0, %entry], [%polled, %onward], [%polled, %released]
  store i32 0, ptr %polling.at
  store i32 0, ptr %idle.at
  br label %visit
visit:
  %number = phi i32 [0, %sweep], [%number.next, %visited]
  %ready.before = phi i32 [0, %sweep], [%ready.any, %visited]
  %resumed.before = phi i32 [0, %sweep], [%resumed, %visited]
  %warp = getelementptr %Block, ptr %block, i32 0, i32 3, i32 %number
  %ready.at = getelementptr %Warp, ptr %warp, i32 0, i32 1
  %resuming = load i32, ptr %ready.at
  %resuming.count = call i32 @llvm.ctpop.i32(i32 %resuming)
  %resumed = add i32 %resumed.before, %resuming.count
  %failure = call ptr @cpu.resume_lanes(ptr %block, ptr %warp, i32 %number)
  %passed = icmp eq ptr %failure, null
  br i1 %passed, label %visited, label %failed
visited:
  call void @cpu.release_lanes(ptr %warp)
  %ready = load i32, ptr %ready.at
  %ready.any = or i32 %ready.before, %ready
  %number.next = add i32 %number, 1
  %more = icmp ult i32 %number, %last.warp
  br i1 %more, label %visit, label %swept
swept:
  %polling = load i32, ptr %polling.at
  %one.if.polled = call i32 @llvm.umin.i32(i32 %polling, i32 1)
  %polled = add i32 %polled.before, %one.if.polled
  %none.ready = icmp eq i32 %ready.any, 0
  br i1 %none.ready, label %barrier, label %onward
onward:
  %idle = load i32, ptr %idle.at
  %in.vain = icmp eq i32 %idle, %resumed
  %long = icmp uge i32 %polled, 64
  %stop = or i1 %in.vain, %long
  br i1 %stop, label %stopped, label %sweep
stopped:
  %all.in.vain = and i1 %in.vain, %is.first
  %outcome = select i1 %all.in.vain, i32 $BLOCK_IDLE, i32 $BLOCK_POLLING
  ret i32 %outcome
barrier:
  %stuck = call ptr @cpu.release_barrier(ptr %block, i32 %last.warp)
  %free = icmp eq ptr %stuck, null
  br i1 %free, label %released, label %failed
released:
  %arrived.at = getelementptr %Block, ptr %block, i32 0, i32 1, i32 0
  %arrived = load i32, ptr %arrived.at
  %finished = icmp eq i32 %arrived, 0
  br i1 %finished, label %done, label %sweep
done:
  ret i32 $BLOCK_FINISHED
failed:
  %culprit = phi ptr [%failure, %visit], [%stuck, %barrier]
  %record = load %Thread, ptr %culprit
  store %Thread %record, ptr %model
  ret i32 $BLOCK_FAILED
}

define void @cpu.start_threads(ptr %model) {
entry:
  %block = call ptr @cpu.scratch(ptr %model)
  %count = call i32 @cpu.block_size(ptr %model)
  store { i32, i32 } zeroinitializer, ptr %block
  %blockDim = getelementptr %Thread, ptr %model, i32 0, i32 1
  %common = load %Thread, ptr %model
  br label %next
next:
  %index = phi i32 [0, %entry], [%index.next, %start]
  %thread = getelementptr %Block, ptr %block, i32 0, i32 7, i32 %index
  %record = insertvalue %Thread %common, i32 %index, 4
  store %Thread %record, ptr %thread
  %wide = zext i32 %index to i64
  call void @cpu.unravel(ptr %thread, i64 %wide, ptr %blockDim, %Dim [i32 0, i32 1, i32 2])
  %warp = call ptr @cpu.warp(ptr %thread)
  %bit = call i32 @cpu.lane_bit(ptr %thread)
  %new_warp = icmp eq i32 %bit, 1
  br i1 %new_warp, label %clear, label %start
clear:
  store [5 x i32] zeroinitializer, ptr %warp
  br label %start
start:
  %ready = getelementptr %Warp, ptr %warp, i32 0, i32 1
  call void @cpu.add_lanes(ptr %warp, i32 %bit)
  call void @cpu.add_lanes(ptr %ready, i32 %bit)
  %frame = call ptr @cpu.frame(ptr %block, i32 %count, i32 %index)
  call i64 @cpu.coroutine(ptr %thread, ptr %frame)
  %index.next = add i32 %index, 1
  %more = icmp ult i32 %index.next, %count
  br i1 %more, label %next, label %done
done:
  ret void
}

; Runs each ready lane until it next waits. Gives the first thread to fail, or null.
define ptr @cpu.resume_lanes(ptr %block, ptr %warp, i32 %number) {
entry:
  %first = shl i32 %number, 5
  %ready.at = getelementptr %Warp, ptr %warp, i32 0, i32 1
  %ready = load i32, ptr %ready.at
  store i32 0, ptr %ready.at
  br label %next
next:
  %pending = phi i32 [%ready, %entry], [%rest, %resume]
  %none = icmp eq i32 %pending, 0
  br i1 %none, label %done, label %resume
resume:
  %lane = call i32 @cpu.lowest_lane(i32 %pending)
  %below = sub i32 %pending, 1
  %rest = and i32 %pending, %below
  %index = add i32 %first, %lane
  %thread = getelementptr %Block, ptr %block, i32 0, i32 7, i32 %index
  %handle.at = getelementptr %Thread, ptr %thread, i32 0, i32 10
  %handle = load ptr, ptr %handle.at
  call void @llvm.coro.resume(ptr %handle)
  %status = call i32 @cpu.status(ptr %thread)
  %passed = icmp eq i32 %status, 0
  br i1 %passed, label %next, label %failed
failed:
  ret ptr %thread
done:
  ret ptr null
}

; Readies the threads at the barrier. No lane is ready by now, so one that waits at a warp operation
; waits for ever: gives the first such thread, or null.
define ptr @cpu.release_barrier(ptr %block, i32 %last.warp) {
entry:
  %released.at = getelementptr %Block, ptr %block, i32 0, i32 1
  %tally = load { i32, i32 }, ptr %block
  store { i32, i32 } %tally, ptr %released.at
  store { i32, i32 } zeroinitializer, ptr %block
  br label %next
next:
  %number = phi i32 [0, %entry], [%number.next, %release]
  %warp = getelementptr %Block, ptr %block, i32 0, i32 3, i32 %number
  %masked.at = getelementptr %Warp, ptr %warp, i32 0, i32 3
  %masked = load i32, ptr %masked.at
  %clear = icmp eq i32 %masked, 0
  br i1 %clear, label %release, label %deadlock
release:
  %ready.at = getelementptr %Warp, ptr %warp, i32 0, i32 1
  %waiting.at = getelementptr %Warp, ptr %warp, i32 0, i32 2
  %waiting = load i32, ptr %waiting.at
  store i32 %waiting, ptr %ready.at
  store i32 0, ptr %waiting.at
  %number.next = add i32 %number, 1
  %more = icmp ult i32 %number, %last.warp
  br i1 %more, label %next, label %done
deadlock:
  %first = shl i32 %number, 5
  %lane = call i32 @cpu.lowest_lane(i32 %masked)
  %index = add i32 %first, %lane
  %thread = getelementptr %Block, ptr %block, i32 0, i32 7, i32 %index
  call void @cpu.report(ptr %thread, i32 $DEADLOCK)
  ret ptr %thread
done:
  ret ptr null
}
