; Runs a block whose threads never wait for each other.

define i64 @cpu.scratch_size(ptr %thread) {
  ret i64 0
}

; Gives false if a thread fails, and leaves that thread's index and status in %thread.
define i1 @cpu.run_block(ptr %thread, i32 %joined) {
  %count = call i32 @cpu.block_size(ptr %thread)
  %passed = call i1 @cpu.run_threads.0(ptr %thread, i32 0, i32 %count)
  ret i1 %passed
}
