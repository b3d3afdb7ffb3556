; How a launch reaches workers that are awake, with no system call and no Python. pool.py compiles it once in a process.

; Keep it in step with `Board` in pool.py.
%Board = type {
  i64,  ; 0 the job's number << 32 | whether workers may join it << 31 | how many are in it
  ptr,  ; 1 the launch that has the board, or null
  ptr,  ; 2 its kernel's @adapt_work
  ptr,  ; 3 its parameter buffer
  i32   ; 4 the workers that watch the board
}

; Posts a launch unless another has the board, and works at it for about %budget nanoseconds.
; Gives 0 once no work is left and no worker is still in it, and else must be called again.
define i32 @adapt_lead(ptr %board, ptr %work, ptr %params, ptr %launch, i64 %budget) {
entry:
  %owner.at = getelementptr %Board, ptr %board, i32 0, i32 1
  %claim = cmpxchg ptr %owner.at, ptr null, ptr %launch acquire acquire
  %owner = extractvalue { ptr, i1 } %claim, 0
  %is.new = extractvalue { ptr, i1 } %claim, 1
  br i1 %is.new, label %post, label %own.share
post:
  %work.at = getelementptr %Board, ptr %board, i32 0, i32 2
  %params.at = getelementptr %Board, ptr %board, i32 0, i32 3
  store ptr %work, ptr %work.at
  store ptr %params, ptr %params.at
  atomicrmw add ptr %board, i64 u0x180000000 release
  br label %own.share
own.share:
  %unfinished = call i32 %work(ptr %params, ptr %launch, i64 %budget, i32 0)
  %had.it = icmp eq ptr %owner, %launch
  %has.board = or i1 %is.new, %had.it
  %finished = icmp eq i32 %unfinished, 0
  %closes = and i1 %has.board, %finished
  br i1 %closes, label %close, label %leave
leave:
  ret i32 %unfinished
close:
  atomicrmw and ptr %board, i64 -2147483649 monotonic
  %began = call i64 @cpu.now()
  br label %look
look:
  %turn = phi i64 [0, %close], [%turn.next, %wait]
  %state = load atomic i64, ptr %board acquire, align 8
  %inside = trunc i64 %state to i32
  %empty = icmp eq i32 %inside, 0
  br i1 %empty, label %done, label %wait
wait:
  call void @cpu.relax(i64 %turn)
  %turn.next = add i64 %turn, 1
  %now = call i64 @cpu.now()
  %spent = sub i64 %now, %began
  %in_time = icmp ult i64 %spent, %budget
  br i1 %in_time, label %look, label %pause
pause:
  ret i32 1
done:
  store atomic ptr null, ptr %owner.at release, align 8
  ret i32 0
}

; Joins each job that is posted, until none has come for %patience nanoseconds.
define void @adapt_serve(ptr %board, i32 %worker, i64 %patience) {
entry:
  %owner.at = getelementptr %Board, ptr %board, i32 0, i32 1
  %work.at = getelementptr %Board, ptr %board, i32 0, i32 2
  %params.at = getelementptr %Board, ptr %board, i32 0, i32 3
  %awake.at = getelementptr %Board, ptr %board, i32 0, i32 4
  atomicrmw add ptr %awake.at, i32 1 monotonic
  br label %watch
watch:
  %last = phi i64 [-1, %entry], [%job, %help]
  %began = call i64 @cpu.now()
  br label %look
look:
  %turn = phi i64 [0, %watch], [%turn, %join], [%turn.next, %wait]
  %state = load atomic i64, ptr %board monotonic, align 8
  %job = lshr i64 %state, 32
  %low = trunc i64 %state to i32
  %is.open = icmp slt i32 %low, 0
  %is.new = icmp ne i64 %job, %last
  %joins = and i1 %is.open, %is.new
  br i1 %joins, label %join, label %wait
join:
  %joined = add i64 %state, 1
  %attempt = cmpxchg ptr %board, i64 %state, i64 %joined acquire monotonic
  %is.in = extractvalue { i64, i1 } %attempt, 1
  br i1 %is.in, label %help, label %look
help:
  %launch = load atomic ptr, ptr %owner.at monotonic, align 8
  %work = load ptr, ptr %work.at
  %params = load ptr, ptr %params.at
  call i32 %work(ptr %params, ptr %launch, i64 u0x8000000000000000, i32 %worker)
  atomicrmw sub ptr %board, i64 1 release
  br label %watch
wait:
  call void @cpu.relax(i64 %turn)
  %turn.next = add i64 %turn, 1
  %now = call i64 @cpu.now()
  %spent = sub i64 %now, %began
  %in_time = icmp ult i64 %spent, %patience
  br i1 %in_time, label %look, label %sleep
sleep:
  atomicrmw sub ptr %awake.at, i32 1 monotonic
  ret void
}
