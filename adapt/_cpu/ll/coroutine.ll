; A thread as an LLVM coroutine, and the state through which a block's threads meet.

; The first five fields are sets of lanes. While it is suspended, a live lane is in exactly one of 1 to 4.
%Warp = type {
  i32,         ; 0 live: exists and has not returned
  i32,         ; 1 ready to be resumed
  i32,         ; 2 waiting at a barrier
  i32,         ; 3 waiting at an operation that has a mask
  i32,         ; 4 waiting at activemask
  [32 x i64],  ; 5 each lane's request: operation << 32 | mask, or the call site of activemask
  [32 x i32],  ; 6 the value that each lane brought
  [32 x i32],  ; 7 a copy of 6 made on release, since one lane moves on before the next has read
  [32 x i32]   ; 8 the lanes that each lane was released with
}

; What parking.ll keeps of a block that waits for another.
%Parked = type {
  ptr,  ; 0 the next in the queue
  ptr,  ; 1 its shared memory
  i64,  ; 2 its index in the grid
  i64   ; 3 the epoch in which it was last found idle
}

; Lies at the start of the scratch memory. The coroutines' frames follow the last thread that the block has.
%Block = type {
  { i32, i32 },     ; 0 the threads at the barrier that is filling, and their true predicates
  { i32, i32 },     ; 1 the same for the barrier last released
  i32,              ; 2 the call site of the latest arrival
  [32 x %Warp],     ; 3
  i32,              ; 4 the threads that have given way in a loop that polls, in this sweep
  i32,              ; 5 those of them that have done nothing since they last did
  %Parked,          ; 6
  [0 x %Thread]     ; 7
}

declare token @llvm.coro.id(i32, ptr, ptr, ptr)
declare i64 @llvm.coro.size.i64()
declare ptr @llvm.coro.begin(token, ptr)
declare i8 @llvm.coro.suspend(token, i1)
declare ptr @llvm.coro.free(token, ptr)
declare $end_result @llvm.coro.end(ptr, i1, token)
declare void @llvm.coro.resume(ptr)

; Placeholders that rewrite.py replaces once everything is inlined into @cpu.coroutine:
; two jumps to its blocks, and a number for the call site that rises in program order.
declare void @cpu.goto.suspend()
declare void @cpu.goto.destroy()
declare i32 @cpu.site()

; Sets up a suspended thread in %frame. Only a coroutine can ask for its frame's size, so this also
; gives that size, and does nothing else when %frame is null.
define i64 @cpu.coroutine(ptr %thread, ptr %frame) presplitcoroutine {
entry:
  %id = call token @llvm.coro.id(i32 $alignment, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %asking = icmp eq ptr %frame, null
  br i1 %asking, label %answer, label %begin
answer:
  ret i64 %size
begin:
  %handle = call ptr @llvm.coro.begin(token %id, ptr %frame)
  ; LLVM takes the handle for fresh memory, and drops the whole frame unless it escapes.
  %handle.at = getelementptr %Thread, ptr %thread, i32 0, i32 10
  store ptr %handle, ptr %handle.at
  %how = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %how, label %suspend [i8 0, label %run  i8 1, label %destroy]
run:
  call void @cpu.run_thread(ptr %thread)
  %live = call ptr @cpu.warp(ptr %thread)
  %bit = call i32 @cpu.lane_bit(ptr %thread)
  call void @cpu.remove_lanes(ptr %live, i32 %bit)
  br label %suspend
destroy:  ; Never reached, but LLVM knows a suspension by this three-way shape.
  %memory = call ptr @llvm.coro.free(token %id, ptr %handle)
  call void @free(ptr %memory)
  br label %suspend
suspend:
  call $end_result @llvm.coro.end(ptr %handle, i1 false, token none)
  ret i64 0
}

; Puts the thread in the warp's set number %set, and returns to the scheduler until it is resumed.
define void @cpu.wait(ptr %thread, i32 %set) {
entry:
  %warp = call ptr @cpu.warp(ptr %thread)
  %lanes = getelementptr i32, ptr %warp, i32 %set
  %bit = call i32 @cpu.lane_bit(ptr %thread)
  call void @cpu.add_lanes(ptr %lanes, i32 %bit)
  %how = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %how, label %suspend [i8 0, label %resume  i8 1, label %destroy]
suspend:
  call void @cpu.goto.suspend()
  unreachable
destroy:
  call void @cpu.goto.destroy()
  unreachable
resume:
  ret void
}

; The scheduler stops the block when a thread suspends with a status.
define void @cpu.fail_if(ptr %thread, i1 %wrong, i32 %status) {
entry:
  br i1 %wrong, label %fail, label %pass
fail:
  call void @cpu.report(ptr %thread, i32 %status)
  br label %pass
pass:
  ret void
}

define ptr @cpu.warp(ptr %thread) {
  %block = call ptr @cpu.scratch(ptr %thread)
  %index = call i32 @cpu.index(ptr %thread)
  %number = lshr i32 %index, 5
  %warp = getelementptr %Block, ptr %block, i32 0, i32 3, i32 %number
  ret ptr %warp
}

define void @cpu.add_lanes(ptr %set, i32 %lanes) {
  %old = load i32, ptr %set
  %new = or i32 %old, %lanes
  store i32 %new, ptr %set
  ret void
}

define void @cpu.remove_lanes(ptr %set, i32 %lanes) {
  %old = load i32, ptr %set
  %others = xor i32 %lanes, -1
  %new = and i32 %old, %others
  store i32 %new, ptr %set
  ret void
}
