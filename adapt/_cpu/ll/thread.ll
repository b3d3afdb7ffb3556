; The record of one CUDA thread, and the special registers that read it.
; In this folder a word after a dollar sign is a constant that templates.py fills in.

%Dim = type [3 x i32]

%Thread = type {
  %Dim,  ; 0 threadIdx
  %Dim,  ; 1 blockDim
  %Dim,  ; 2 blockIdx
  %Dim,  ; 3 gridDim
  i32,   ; 4 index in the block, x varying fastest
  i32,   ; 5 bytes of dynamic shared memory
  i32,   ; 6 status, zero unless the thread has failed
  ptr,   ; 7 the parameter buffer
  ptr,   ; 8 the block's shared memory
  ptr,   ; 9 the block's scratch memory
  ptr,   ; 10 the thread's coroutine, if it has one
  i1,    ; 11 in a loop: whether the thread is in its row's likely span
  i64,   ; 12 in a loop: its position in the block, the inner axis varying fastest
  ptr,   ; 13 the launch
  %Common,        ; 14 in a split kernel: the values that are common to its group
  [$holds x ptr], ; 15 the core's stores of atomic updates
  i32,   ; 16 where several blocks run as one: the first one's index on the grid's inner axis
  ptr,   ; 17 in a split kernel: the values that its warp operations have published
  i64    ; 18 in a split kernel: the last value offered to its group
}

%Common = type { $common }

; Reads the record's nth word. No register is negative, and saying so lets LLVM drop Numba's
; wraparound of negative indices, which would keep loops from being vectorised.
define i32 @cpu.register(ptr %thread, i32 %n) {
  %at = getelementptr i32, ptr %thread, i32 %n
  %word = load i32, ptr %at
  %value = and i32 %word, 2147483647
  ret i32 %value
}

define i32 @nvvm.read.ptx.sreg.tid.x(ptr %t)    { %v = call i32 @cpu.register(ptr %t, i32 0)   ret i32 %v }
define i32 @nvvm.read.ptx.sreg.tid.y(ptr %t)    { %v = call i32 @cpu.register(ptr %t, i32 1)   ret i32 %v }
define i32 @nvvm.read.ptx.sreg.tid.z(ptr %t)    { %v = call i32 @cpu.register(ptr %t, i32 2)   ret i32 %v }
define i32 @nvvm.read.ptx.sreg.ntid.x(ptr %t)   { %v = call i32 @cpu.register(ptr %t, i32 3)   ret i32 %v }
define i32 @nvvm.read.ptx.sreg.ntid.y(ptr %t)   { %v = call i32 @cpu.register(ptr %t, i32 4)   ret i32 %v }
define i32 @nvvm.read.ptx.sreg.ntid.z(ptr %t)   { %v = call i32 @cpu.register(ptr %t, i32 5)   ret i32 %v }
define i32 @nvvm.read.ptx.sreg.ctaid.x(ptr %t)  { %v = call i32 @cpu.register(ptr %t, i32 6)   ret i32 %v }
define i32 @nvvm.read.ptx.sreg.ctaid.y(ptr %t)  { %v = call i32 @cpu.register(ptr %t, i32 7)   ret i32 %v }
define i32 @nvvm.read.ptx.sreg.ctaid.z(ptr %t)  { %v = call i32 @cpu.register(ptr %t, i32 8)   ret i32 %v }
define i32 @nvvm.read.ptx.sreg.nctaid.x(ptr %t) { %v = call i32 @cpu.register(ptr %t, i32 9)   ret i32 %v }
define i32 @nvvm.read.ptx.sreg.nctaid.y(ptr %t) { %v = call i32 @cpu.register(ptr %t, i32 10)  ret i32 %v }
define i32 @nvvm.read.ptx.sreg.nctaid.z(ptr %t) { %v = call i32 @cpu.register(ptr %t, i32 11)  ret i32 %v }
define i32 @cpu.index(ptr %t)                   { %v = call i32 @cpu.register(ptr %t, i32 12)  ret i32 %v }
define i32 @cpu.dynamic_shared_size(ptr %t)     { %v = call i32 @cpu.register(ptr %t, i32 13)  ret i32 %v }
define i32 @nvvm.read.ptx.sreg.warpsize(ptr %t) { ret i32 32 }

define i32 @nvvm.read.ptx.sreg.laneid(ptr %thread) {
  %index = call i32 @cpu.index(ptr %thread)
  %lane = and i32 %index, 31
  ret i32 %lane
}

define i32 @cpu.lane_bit(ptr %thread) {
  %lane = call i32 @nvvm.read.ptx.sreg.laneid(ptr %thread)
  %bit = shl i32 1, %lane
  ret i32 %bit
}

define i32 @cpu.lanemask_lt(ptr %thread) {
  %bit = call i32 @cpu.lane_bit(ptr %thread)
  %below = sub i32 %bit, 1
  ret i32 %below
}

define i32 @cpu.block_size(ptr %thread) {
  %x = call i32 @nvvm.read.ptx.sreg.ntid.x(ptr %thread)
  %y = call i32 @nvvm.read.ptx.sreg.ntid.y(ptr %thread)
  %z = call i32 @nvvm.read.ptx.sreg.ntid.z(ptr %thread)
  %xy = mul i32 %x, %y
  %xyz = mul i32 %xy, %z
  ret i32 %xyz
}

define ptr @cpu.params(ptr %thread) {
  %at = getelementptr %Thread, ptr %thread, i32 0, i32 7
  %params = load ptr, ptr %at
  ret ptr %params
}

define ptr @cpu.shared(ptr %thread, i64 %offset) {
  %at = getelementptr %Thread, ptr %thread, i32 0, i32 8
  %shared = load ptr, ptr %at
  %array = getelementptr i8, ptr %shared, i64 %offset
  ret ptr %array
}

define ptr @cpu.scratch(ptr %thread) {
  %at = getelementptr %Thread, ptr %thread, i32 0, i32 9
  %scratch = load ptr, ptr %at
  ret ptr %scratch
}

define i32 @cpu.status(ptr %thread) {
  %at = getelementptr %Thread, ptr %thread, i32 0, i32 6
  %status = load i32, ptr %at
  ret i32 %status
}

; Numba's status -2 means "returned None", which is no failure.
define void @cpu.report(ptr %thread, i32 %status) {
  %none = icmp eq i32 %status, -2
  %failure = select i1 %none, i32 0, i32 %status
  %at = getelementptr %Thread, ptr %thread, i32 0, i32 6
  store i32 %failure, ptr %at
  ret void
}
