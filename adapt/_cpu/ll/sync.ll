; The operations at which a thread waits. A kernel that calls any of them runs as coroutines.

; Waits for all live threads of the block.
define %Tally @cpu.barrier(ptr %thread, i32 %predicate) {
  %block = call ptr @cpu.block(ptr %thread)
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
  %tally = load %Tally, ptr %released.at
  ret %Tally %tally
}

define void @nvvm.barrier0(ptr %thread) {
  call %Tally @cpu.barrier(ptr %thread, i32 0)
  ret void
}

define i32 @nvvm.barrier0.popc(ptr %thread, i32 %predicate) {
  %tally = call %Tally @cpu.barrier(ptr %thread, i32 %predicate)
  %true = extractvalue %Tally %tally, 1
  ret i32 %true
}

define i32 @nvvm.barrier0.and(ptr %thread, i32 %predicate) {
  %tally = call %Tally @cpu.barrier(ptr %thread, i32 %predicate)
  %arrived = extractvalue %Tally %tally, 0
  %true = extractvalue %Tally %tally, 1
  %all = icmp eq i32 %true, %arrived
  %result = zext i1 %all to i32
  ret i32 %result
}

define i32 @nvvm.barrier0.or(ptr %thread, i32 %predicate) {
  %true = call i32 @nvvm.barrier0.popc(ptr %thread, i32 %predicate)
  %any = icmp ne i32 %true, 0
  %result = zext i1 %any to i32
  ret i32 %result
}

; PTX lets a sleep be of any length from zero. Giving way lets a thread poll for another of its block.
define void @cpu.nanosleep(ptr %thread, i32 %nanoseconds) {
  call void @cpu.wait(ptr %thread, i32 1)
  ret void
}

; Waits in the warp's set number %set, and gives the lanes that were released together.
define i32 @cpu.request(ptr %thread, i32 %set, i64 %request, i64 %value) {
  %warp = call ptr @cpu.warp(ptr %thread)
  %lane = call i32 @nvvm.read.ptx.sreg.laneid(ptr %thread)
  %request.at = getelementptr %Warp, ptr %warp, i32 0, i32 5, i32 %lane
  %value.at = getelementptr %Warp, ptr %warp, i32 0, i32 6, i32 %lane
  %group.at = getelementptr %Warp, ptr %warp, i32 0, i32 8, i32 %lane
  store i64 %request, ptr %request.at
  store i64 %value, ptr %value.at
  call void @cpu.wait(ptr %thread, i32 %set)
  %group = load i32, ptr %group.at
  ret i32 %group
}

; Waits for the live lanes of %mask, and gives them.
; Operations: 0-3 the shuffles, 4-7 the votes, 8 syncwarp, 9 match_any, 10 match_all.
define i32 @cpu.meet(ptr %thread, i32 %operation, i32 %mask, i64 %value) {
  %bit = call i32 @cpu.lane_bit(ptr %thread)
  %own = and i32 %mask, %bit
  %outside = icmp eq i32 %own, 0
  call void @cpu.fail_if(ptr %thread, i1 %outside, i32 $OUTSIDE_MASK)
  %operation.wide = zext i32 %operation to i64
  %mask.wide = zext i32 %mask to i64
  %high = shl i64 %operation.wide, 32
  %request = or i64 %high, %mask.wide
  %group = call i32 @cpu.request(ptr %thread, i32 3, i64 %request, i64 %value)
  ret i32 %group
}

; The lanes of %group that brought %value to the meeting just ended.
define i32 @cpu.brought(ptr %thread, i32 %group, i64 %value) {
  %warp = call ptr @cpu.warp(ptr %thread)
  %published = getelementptr %Warp, ptr %warp, i32 0, i32 7
  %lanes = call i32 @cpu.lanes_with(ptr %published, i64 %value, i32 %group)
  ret i32 %lanes
}

define i32 @cpu.activemask(ptr %thread) {
  %site = call i32 @cpu.site()
  %request = zext i32 %site to i64
  %group = call i32 @cpu.request(ptr %thread, i32 4, i64 %request, i64 0)
  ret i32 %group
}

define void @nvvm.bar.warp.sync(ptr %thread, i32 %mask) {
  call i32 @cpu.meet(ptr %thread, i32 8, i32 %mask, i64 0)
  ret void
}

; PTX's shfl.sync. Modes: 0 index, 1 up, 2 down, 3 xor. %c holds a clamp and, from bit 8, a segment mask.
; A source lane that takes no part gives an undefined value on a GPU, and zero here.
define { i32, i1 } @nvvm.shfl.sync.i32(ptr %thread, i32 %mask, i32 %mode, i32 %value, i32 %b, i32 %c) {
  %wide = zext i32 %value to i64
  %group = call i32 @cpu.meet(ptr %thread, i32 %mode, i32 %mask, i64 %wide)

  %lane = call i32 @nvvm.read.ptx.sreg.laneid(ptr %thread)
  %operand = and i32 %b, 31
  %c.high = lshr i32 %c, 8
  %segment = and i32 %c.high, 31
  %within = xor i32 %segment, 31
  %base = and i32 %lane, %segment
  %clamp = and i32 %c, %within
  %bound = or i32 %base, %clamp
  %offset = and i32 %operand, %within
  %by.index = or i32 %base, %offset
  %by.up = sub i32 %lane, %operand
  %by.down = add i32 %lane, %operand
  %by.xor = xor i32 %lane, %operand
  %modes.0 = insertelement <4 x i32> poison, i32 %by.index, i32 0
  %modes.1 = insertelement <4 x i32> %modes.0, i32 %by.up, i32 1
  %modes.2 = insertelement <4 x i32> %modes.1, i32 %by.down, i32 2
  %modes = insertelement <4 x i32> %modes.2, i32 %by.xor, i32 3
  %wanted = extractelement <4 x i32> %modes, i32 %mode
  %upward = icmp eq i32 %mode, 1
  %above = icmp sge i32 %wanted, %bound
  %below = icmp sle i32 %wanted, %bound
  %in_range = select i1 %upward, i1 %above, i1 %below
  %source = select i1 %in_range, i32 %wanted, i32 %lane

  %warp = call ptr @cpu.warp(ptr %thread)
  %published.at = getelementptr %Warp, ptr %warp, i32 0, i32 7, i32 %source
  %published = load i64, ptr %published.at
  %theirs = trunc i64 %published to i32
  %shifted = lshr i32 %group, %source
  %present = trunc i32 %shifted to i1
  %received = select i1 %present, i32 %theirs, i32 0
  %half = insertvalue { i32, i1 } poison, i32 %received, 0
  %result = insertvalue { i32, i1 } %half, i1 %in_range, 1
  ret { i32, i1 } %result
}

; Gives the ballot, and the verdict of the mode: 0 all, 1 any, 2 all equal, 3 ballot alone.
define { i32, i1 } @nvvm.vote.sync(ptr %thread, i32 %mask, i32 %mode, i1 %predicate) {
  %operation = add i32 %mode, 4
  %wide = zext i1 %predicate to i64
  %group = call i32 @cpu.meet(ptr %thread, i32 %operation, i32 %mask, i64 %wide)
  %ballot = call i32 @cpu.brought(ptr %thread, i32 %group, i64 1)
  %all = icmp eq i32 %ballot, %group
  %any = icmp ne i32 %ballot, 0
  %equal = icmp eq i1 %all, %any
  %asks.all = icmp eq i32 %mode, 0
  %asks.any = icmp eq i32 %mode, 1
  %otherwise = select i1 %asks.any, i1 %any, i1 %equal
  %verdict = select i1 %asks.all, i1 %all, i1 %otherwise
  %half = insertvalue { i32, i1 } poison, i32 %ballot, 0
  %result = insertvalue { i32, i1 } %half, i1 %verdict, 1
  ret { i32, i1 } %result
}

define i32 @nvvm.match.any.sync.i64(ptr %thread, i32 %mask, i64 %value) {
  %group = call i32 @cpu.meet(ptr %thread, i32 9, i32 %mask, i64 %value)
  %same = call i32 @cpu.brought(ptr %thread, i32 %group, i64 %value)
  ret i32 %same
}

define { i32, i1 } @nvvm.match.all.sync.i64(ptr %thread, i32 %mask, i64 %value) {
  %group = call i32 @cpu.meet(ptr %thread, i32 10, i32 %mask, i64 %value)
  %same = call i32 @cpu.brought(ptr %thread, i32 %group, i64 %value)
  %all = icmp eq i32 %same, %group
  %lanes = select i1 %all, i32 %group, i32 0
  %half = insertvalue { i32, i1 } poison, i32 %lanes, 0
  %result = insertvalue { i32, i1 } %half, i1 %all, 1
  ret { i32, i1 } %result
}

define i32 @nvvm.match.any.sync.i32(ptr %thread, i32 %mask, i32 %value) {
  %wide = zext i32 %value to i64
  %result = call i32 @nvvm.match.any.sync.i64(ptr %thread, i32 %mask, i64 %wide)
  ret i32 %result
}

define { i32, i1 } @nvvm.match.all.sync.i32(ptr %thread, i32 %mask, i32 %value) {
  %wide = zext i32 %value to i64
  %result = call { i32, i1 } @nvvm.match.all.sync.i64(ptr %thread, i32 %mask, i64 %wide)
  ret { i32, i1 } %result
}
