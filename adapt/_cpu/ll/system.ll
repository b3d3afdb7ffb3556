; The clock, and ways to wait for another core.

declare i32 @clock_gettime(i32, ptr)
declare i32 @sched_yield()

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

; One turn of a loop that waits. Now and then it lets another process or thread have the core.
define void @cpu.relax(i64 %turn) {
entry:
  $pause
  %phase = and i64 %turn, 255
  %long = icmp eq i64 %phase, 255
  br i1 %long, label %yield, label %done
yield:
  call i32 @sched_yield()
  br label %done
done:
  ret void
}
