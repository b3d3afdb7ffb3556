; What the threads of a split kernel call: their view of the %Block in groups.ll.

define i64 @cpu.position(ptr %thread) {
  %at = getelementptr %Thread, ptr %thread, i32 0, i32 12
  %position = load i64, ptr %at
  ret i64 %position
}

; The thread's place in the array of own values at %offset.
define ptr @cpu.own(ptr %thread, i64 %offset, i64 %size) {
  %block = call ptr @cpu.scratch(ptr %thread)
  %header = call i64 @cpu.header_size()
  %start = add i64 %header, %offset
  %array = getelementptr inbounds i8, ptr %block, i64 %start
  %position = call i64 @cpu.position(ptr %thread)
  %before = mul nuw nsw i64 %position, %size
  %place = getelementptr inbounds i8, ptr %array, i64 %before
  ret ptr %place
}

; At a fork.
define void @cpu.choose(ptr %thread, i1 %condition) {
  %block = call ptr @cpu.scratch(ptr %thread)
  %position = call i64 @cpu.position(ptr %thread)
  %at = getelementptr inbounds %Block, ptr %block, i32 0, i32 1, i64 %position
  %state = select i1 %condition, i8 $READY, i8 $READY_OTHERWISE
  store i8 %state, ptr %at
  ret void
}

; Each thread offers a value, and the region's steering gets the last one.
define void @cpu.offer(ptr %thread, i64 %value) {
  %at = getelementptr %Thread, ptr %thread, i32 0, i32 18
  store i64 %value, ptr %at
  ret void
}

define i64 @cpu.offered(ptr %thread) {
  %at = getelementptr %Thread, ptr %thread, i32 0, i32 18
  %value = load i64, ptr %at
  ret i64 %value
}

; Before a barrier that counts.
define void @cpu.vote(ptr %thread, i32 %predicate) {
  %block = call ptr @cpu.scratch(ptr %thread)
  %true.at = getelementptr inbounds %Block, ptr %block, i32 0, i32 4
  %true = load i32, ptr %true.at
  %holds = icmp ne i32 %predicate, 0
  %vote = zext i1 %holds to i32
  %true.new = add i32 %true, %vote
  store i32 %true.new, ptr %true.at
  ret void
}

; After it.
define { i32, i32 } @cpu.tally(ptr %thread) {
  %block = call ptr @cpu.scratch(ptr %thread)
  %at = getelementptr inbounds %Block, ptr %block, i32 0, i32 5
  %tally = load { i32, i32 }, ptr %at
  ret { i32, i32 } %tally
}

; Before a warp operation. In a kernel that has one, a thread's position is its index.
define void @cpu.bring(ptr %thread, i32 %value) {
  %block = call ptr @cpu.scratch(ptr %thread)
  %position = call i64 @cpu.position(ptr %thread)
  %at = getelementptr inbounds %Block, ptr %block, i32 0, i32 0, i64 %position
  store i32 %value, ptr %at
  ret void
}

; After it: the lanes that took part.
define i32 @cpu.companions(ptr %thread) {
  %block = call ptr @cpu.scratch(ptr %thread)
  %position = call i64 @cpu.position(ptr %thread)
  %number = lshr i64 %position, 5
  %at = getelementptr inbounds %Block, ptr %block, i32 0, i32 3, i64 %number
  %lanes = load i32, ptr %at
  ret i32 %lanes
}

define ptr @cpu.all_published(ptr %thread) {
  %at = getelementptr %Thread, ptr %thread, i32 0, i32 17
  %all = load ptr, ptr %at
  ret ptr %all
}

define ptr @cpu.published(ptr %thread) {
  %all = call ptr @cpu.all_published(ptr %thread)
  %position = call i64 @cpu.position(ptr %thread)
  %first = and i64 %position, -32
  %values = getelementptr inbounds i32, ptr %all, i64 %first
  ret ptr %values
}

; Where %distance is common, as it is for a shuffle up or down, a row of threads reads a row of values.
define i32 @cpu.value_from(ptr %thread, i32 %group, i32 %distance) {
  %all = call ptr @cpu.all_published(ptr %thread)
  %position = call i64 @cpu.position(ptr %thread)
  %own = getelementptr inbounds i32, ptr %all, i64 %position
  %at = getelementptr inbounds i32, ptr %own, i32 %distance
  %value = load i32, ptr %at
  ret i32 %value
}
