; The one exported function, which every core calls to take its share of a launch's blocks.
; loop.ll or scheduler.ll supplies @cpu.run_block and @cpu.scratch_size.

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
  i32,   ; 9 a lock over a failure's three fields
  i32,   ; 10 the number of regions
  [$max_regions x i64],  ; 11 how many blocks of each region have been claimed
  i64,   ; 12 the next block of the claim in which the caller paused
  i64    ; 13 the end of that claim
}

declare ptr @aligned_alloc(i64, i64)
declare void @free(ptr)
declare i32 @clock_gettime(i32, ptr)

; Runs blocks until none is left, giving 0, or for about %budget nanoseconds, giving 1.
;
; The blocks are cut into a region for each core. A core begins with region %home, so that from one launch
; to the next it finds the same data in its cache, and then helps with the others. The caller's home is 0:
; it claims in rising order, and so no block is left waiting for an earlier one that nobody will run.
define i32 @adapt_work(
  ptr noalias readonly align 8 dereferenceable($params_size) %params, ptr %launch, i64 %budget, i32 %home
) {
entry:
  %thread = alloca %Thread
  %began = call i64 @cpu.now()
  %memory = call ptr @cpu.prepare(ptr %thread, ptr %launch, ptr %params)
  %chunk.at = getelementptr %Launch, ptr %launch, i32 0, i32 3
  %limit.at = getelementptr %Launch, ptr %launch, i32 0, i32 4
  %share.at = getelementptr %Launch, ptr %launch, i32 0, i32 5
  %busy.at = getelementptr %Launch, ptr %launch, i32 0, i32 6
  %regions.at = getelementptr %Launch, ptr %launch, i32 0, i32 10
  %chunk = load i64, ptr %chunk.at
  %share = load i64, ptr %share.at
  %regions = load i32, ptr %regions.at
  %exhausted = icmp eq ptr %memory, null
  ; A claim of slow blocks can outlast the budget many times over, so the caller also looks at a clock after each
  ; block. That one is cheap and coarse, and is given a tick to spare.
  %is_caller = icmp eq i32 %home, 0
  %began.coarse = call i64 @cpu.time(i32 $coarse_clock)
  %budget.coarse = add i64 %budget, 10000000
  %paused.next.at = getelementptr %Launch, ptr %launch, i32 0, i32 12
  %paused.end.at = getelementptr %Launch, ptr %launch, i32 0, i32 13
  br i1 %exhausted, label %no_memory, label %start.or.resume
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
  ret i32 0
region:
  %visited = phi i32 [0, %start.or.resume], [0, %resume], [%visited.next, %region.end]
  %resuming = phi i1 [false, %start.or.resume], [%was_paused, %resume], [false, %region.end]
  %resume.next = phi i64 [0, %start.or.resume], [%paused.next, %resume], [0, %region.end]
  %resume.end = phi i64 [0, %start.or.resume], [%paused.end, %resume], [0, %region.end]
  %turn = add i32 %home, %visited
  %number = urem i32 %turn, %regions
  %number.wide = zext i32 %number to i64
  %start = mul i64 %number.wide, %share
  %taken.at = getelementptr %Launch, ptr %launch, i32 0, i32 11, i32 %number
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
  %blockIdx = getelementptr %Thread, ptr %thread, i32 0, i32 2
  %gridDim = getelementptr %Thread, ptr %thread, i32 0, i32 3
  call void @cpu.unravel(ptr %blockIdx, i64 %block, ptr %gridDim, %Dim $block_order)
  %passed = call i1 @cpu.run_block(ptr %thread)
  br i1 %passed, label %advance, label %failed
failed:
  %index = call i32 @cpu.index(ptr %thread)
  %status = call i32 @cpu.status(ptr %thread)
  call void @cpu.record_failure(ptr %launch, i64 %block, i32 %index, i32 %status)
  br label %leave
advance:
  %following = add i64 %block, 1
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
  %unfinished = phi i1 [false, %region.end], [false, %failed], [true, %pause], [true, %interrupt]
  call void @free(ptr %memory)
  %ended = call i64 @cpu.now()
  %worked = sub i64 %ended, %began
  atomicrmw add ptr %busy.at, i64 %worked monotonic
  %result = zext i1 %unfinished to i32
  ret i32 %result
}

; Fills in what all threads of the launch have in common, and allocates this core's memory:
; static shared, dynamic shared, then scratch.
define ptr @cpu.prepare(ptr %thread, ptr %launch, ptr %params) {
  %blockDim.from = getelementptr %Launch, ptr %launch, i32 0, i32 1
  %dynamic.from = getelementptr %Launch, ptr %launch, i32 0, i32 2
  %gridDim = load %Dim, ptr %launch
  %blockDim = load %Dim, ptr %blockDim.from
  %dynamic = load i32, ptr %dynamic.from
  %with.blockDim = insertvalue %Thread zeroinitializer, %Dim %blockDim, 1
  %with.gridDim = insertvalue %Thread %with.blockDim, %Dim %gridDim, 3
  %with.dynamic = insertvalue %Thread %with.gridDim, i32 %dynamic, 5
  %with.params = insertvalue %Thread %with.dynamic, ptr %params, 7
  store %Thread %with.params, ptr %thread

  %dynamic.wide = zext i32 %dynamic to i64
  %shared.exact = add i64 $static_shared, %dynamic.wide
  %shared.size = call i64 @cpu.pad(i64 %shared.exact)
  %scratch.exact = call i64 @cpu.scratch_size(ptr %thread)
  %scratch.size = call i64 @cpu.pad(i64 %scratch.exact)
  %size = add i64 %shared.size, %scratch.size
  %memory = call ptr @aligned_alloc(i64 $alignment, i64 %size)
  %scratch = getelementptr i8, ptr %memory, i64 %shared.size
  %shared.at = getelementptr %Thread, ptr %thread, i32 0, i32 8
  %scratch.at = getelementptr %Thread, ptr %thread, i32 0, i32 9
  store ptr %memory, ptr %shared.at
  store ptr %scratch, ptr %scratch.at
  ret ptr %memory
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

; Keeps the failure of the lowest block. Lower blocks still run, so the report does not depend on timing.
define void @cpu.record_failure(ptr %launch, i64 %block, i32 %index, i32 %status) {
entry:
  %limit.at = getelementptr %Launch, ptr %launch, i32 0, i32 4
  %status.at = getelementptr %Launch, ptr %launch, i32 0, i32 7
  %index.at = getelementptr %Launch, ptr %launch, i32 0, i32 8
  %lock = getelementptr %Launch, ptr %launch, i32 0, i32 9
  br label %acquire
acquire:
  %held = atomicrmw xchg ptr %lock, i32 1 acquire
  %taken = icmp eq i32 %held, 0
  br i1 %taken, label %compare, label %acquire
compare:
  %limit = atomicrmw umin ptr %limit.at, i64 %block monotonic
  %lowest = icmp ult i64 %block, %limit
  br i1 %lowest, label %record, label %release
record:
  store i32 %status, ptr %status.at
  store i32 %index, ptr %index.at
  br label %release
release:
  store atomic i32 0, ptr %lock release, align 4
  ret void
}

define i64 @cpu.now() {
  %now = call i64 @cpu.time(i32 $monotonic_clock)
  ret i64 %now
}

define i64 @cpu.time(i32 %clock) {
  %timespec = alloca [2 x i64]
  call i32 @clock_gettime(i32 %clock, ptr %timespec)
  %time = load [2 x i64], ptr %timespec
  %seconds = extractvalue [2 x i64] %time, 0
  %fraction = extractvalue [2 x i64] %time, 1
  %whole = mul i64 %seconds, 1000000000
  %nanoseconds = add i64 %whole, %fraction
  ret i64 %nanoseconds
}
