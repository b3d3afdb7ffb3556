; The one exported function, which every core calls to take its share of a launch's blocks.
; claims.ll or parking.ll supplies @cpu.run_blocks, and runtime.py wraps that in @cpu.run_share.

; Shared by all cores. Keep it in step with `Launch` in abi.py.
%Launch = type {
  %Dim,  ; 0 gridDim
  %Dim,  ; 1 blockDim
  i32,   ; 2 bytes of dynamic shared memory
  i64,   ; 3 blocks in one claim
  i64,   ; 4 limit: no block from this one on is started; a failure lowers it to the failed block
  i64,   ; 5 blocks in one region, a multiple of those in a claim
  i64,   ; 6 nanoseconds worked, over all cores
  i32,   ; 7 the failed thread's status
  i32,   ; 8 the failed thread's index in its block
  i32,   ; 9 a lock over a failure's three fields, and over the queue
  i32,   ; 10 the number of regions
  [$max_regions x [8 x i64]],  ; 11 how many blocks of each region have been claimed, each in a cache line of its own
  i64,   ; 12 the next block of the claim in which the caller paused
  i64,   ; 13 the end of that claim
  %Queue ; 14
}

; For a kernel whose blocks may wait for each other. Keep it in step with `Queue` in abi.py.
%Queue = type {
  i64,  ; 0 blocks in the grid
  i64,  ; 1 the most that may be resident: begun and not finished
  i64,  ; 2 blocks begun
  i64,  ; 3 blocks finished
  i64,  ; 4 blocks that wait for the whole grid
  i64,  ; 5 how often the whole grid has met
  i64,  ; 6 the epoch, which rises whenever a block may have changed something
  i64,  ; 7 blocks that have been found idle in this epoch
  i64,  ; 8 the lowest of those
  ptr,  ; 9 the first parked block
  ptr   ; 10 the last
}

declare noalias ptr @aligned_alloc(i64, i64)
declare void @free(ptr)

; Runs blocks until none is left, giving 0, or for about %budget nanoseconds, giving 1. The caller's %home is 0.
define i32 @adapt_work(
  ptr noalias readonly align 8 dereferenceable($params_size) %params, ptr %launch, i64 %budget, i32 %home
) {
  %thread = alloca %Thread
  %began = call i64 @cpu.now()
  call void @cpu.prepare(ptr %thread, ptr %launch, ptr %params)
  %unfinished = call i1 @cpu.run_share(ptr %thread, ptr %launch, i64 %began, i64 %budget, i32 %home)
  %ended = call i64 @cpu.now()
  %worked = sub i64 %ended, %began
  %busy.at = getelementptr %Launch, ptr %launch, i32 0, i32 6
  atomicrmw add ptr %busy.at, i64 %worked monotonic
  %result = zext i1 %unfinished to i32
  ret i32 %result
}

; Fills in what all threads of the launch have in common.
define void @cpu.prepare(ptr %thread, ptr %launch, ptr %params) {
  %blockDim.from = getelementptr %Launch, ptr %launch, i32 0, i32 1
  %dynamic.from = getelementptr %Launch, ptr %launch, i32 0, i32 2
  %gridDim = load %Dim, ptr %launch
  %blockDim = load %Dim, ptr %blockDim.from
  %dynamic = load i32, ptr %dynamic.from
  %with.blockDim = insertvalue %Thread zeroinitializer, %Dim %blockDim, 1
  %with.gridDim = insertvalue %Thread %with.blockDim, %Dim %gridDim, 3
  %with.dynamic = insertvalue %Thread %with.gridDim, i32 %dynamic, 5
  %with.params = insertvalue %Thread %with.dynamic, ptr %params, 7
  %with.launch = insertvalue %Thread %with.params, ptr %launch, 13
  store %Thread %with.launch, ptr %thread
  ret void
}

; Allocates a block's shared memory, static and then dynamic, and its scratch memory. Gives whether it could.
; They are two allocations so that LLVM knows them apart.
define i1 @cpu.allocate(ptr %thread) {
  %dynamic = call i32 @cpu.dynamic_shared_size(ptr %thread)
  %dynamic.wide = zext i32 %dynamic to i64
  %shared.exact = add i64 $static_shared, %dynamic.wide
  %shared.size = call i64 @cpu.pad(i64 %shared.exact)
  %scratch.exact = call i64 @cpu.scratch_size(ptr %thread)
  %scratch.size = call i64 @cpu.pad(i64 %scratch.exact)
  %shared = call ptr @aligned_alloc(i64 $alignment, i64 %shared.size)
  %scratch = call ptr @aligned_alloc(i64 $alignment, i64 %scratch.size)
  call void @cpu.use_memory(ptr %thread, ptr %shared, ptr %scratch)
  %has.shared = icmp ne ptr %shared, null
  %has.scratch = icmp ne ptr %scratch, null
  %allocated = and i1 %has.shared, %has.scratch
  ret i1 %allocated
}

define void @cpu.use_memory(ptr %thread, ptr %shared, ptr %scratch) {
  %shared.at = getelementptr %Thread, ptr %thread, i32 0, i32 8
  %scratch.at = getelementptr %Thread, ptr %thread, i32 0, i32 9
  store ptr %shared, ptr %shared.at
  store ptr %scratch, ptr %scratch.at
  ret void
}

define void @cpu.free(ptr %thread) {
  %shared = call ptr @cpu.shared(ptr %thread, i64 0)
  %scratch = call ptr @cpu.scratch(ptr %thread)
  call void @free(ptr %shared)
  call void @free(ptr %scratch)
  ret void
}

define void @cpu.enter_block(ptr %thread, i64 %block) {
  %blockIdx = getelementptr %Thread, ptr %thread, i32 0, i32 2
  %gridDim = getelementptr %Thread, ptr %thread, i32 0, i32 3
  call void @cpu.unravel(ptr %blockIdx, i64 %block, ptr %gridDim, %Dim $block_order)
  ret void
}

; The next multiple of the alignment above %size, so never zero.
define i64 @cpu.pad(i64 %size) {
  %spare = urem i64 %size, $alignment
  %below = sub i64 %size, %spare
  %above = add i64 %below, $alignment
  ret i64 %above
}

; Stores the x, y and z of the %index-th point of %shape. %order lists the axes, the fastest to vary first.
define void @cpu.unravel(ptr %point, i64 %index, ptr %shape, %Dim %order) {
  %inner = extractvalue %Dim %order, 0
  %middle = extractvalue %Dim %order, 1
  %outer = extractvalue %Dim %order, 2
  %row = call i64 @cpu.peel(ptr %point, i64 %index, ptr %shape, i32 %inner)
  %plane = call i64 @cpu.peel(ptr %point, i64 %row, ptr %shape, i32 %middle)
  %last = trunc i64 %plane to i32
  %last.at = getelementptr i32, ptr %point, i32 %outer
  store i32 %last, ptr %last.at
  ret void
}

; Divides %index by the size of one axis, stores the remainder in %point, and gives the quotient.
define i64 @cpu.peel(ptr %point, i64 %index, ptr %shape, i32 %axis) {
  %size.at = getelementptr i32, ptr %shape, i32 %axis
  %size.narrow = load i32, ptr %size.at
  %size = zext i32 %size.narrow to i64
  %quotient = udiv i64 %index, %size
  %remainder = urem i64 %index, %size
  %place = trunc i64 %remainder to i32
  %place.at = getelementptr i32, ptr %point, i32 %axis
  store i32 %place, ptr %place.at
  ret i64 %quotient
}

define void @cpu.thread_failed(ptr %launch, i64 %block, ptr %thread) {
  %index = call i32 @cpu.index(ptr %thread)
  %status = call i32 @cpu.status(ptr %thread)
  call void @cpu.record_failure(ptr %launch, i64 %block, i32 %index, i32 %status)
  ret void
}

; Keeps the failure of the lowest block. Lower blocks still run, so the report does not depend on timing.
define void @cpu.record_failure(ptr %launch, i64 %block, i32 %index, i32 %status) {
entry:
  %limit.at = getelementptr %Launch, ptr %launch, i32 0, i32 4
  %status.at = getelementptr %Launch, ptr %launch, i32 0, i32 7
  %index.at = getelementptr %Launch, ptr %launch, i32 0, i32 8
  call void @cpu.lock(ptr %launch)
  %limit = atomicrmw umin ptr %limit.at, i64 %block monotonic
  %lowest = icmp ult i64 %block, %limit
  br i1 %lowest, label %record, label %release
record:
  store i32 %status, ptr %status.at
  store i32 %index, ptr %index.at
  br label %release
release:
  call void @cpu.unlock(ptr %launch)
  ret void
}

define void @cpu.lock(ptr %launch) {
entry:
  %lock = getelementptr %Launch, ptr %launch, i32 0, i32 9
  br label %attempt
attempt:
  %turn = phi i64 [0, %entry], [%turn.next, %wait]
  %held = atomicrmw xchg ptr %lock, i32 1 acquire
  %taken = icmp eq i32 %held, 0
  br i1 %taken, label %done, label %wait
wait:
  call void @cpu.relax(i64 %turn)
  %turn.next = add i64 %turn, 1
  br label %attempt
done:
  ret void
}

define void @cpu.unlock(ptr %launch) {
  %lock = getelementptr %Launch, ptr %launch, i32 0, i32 9
  store atomic i32 0, ptr %lock release, align 4
  ret void
}
