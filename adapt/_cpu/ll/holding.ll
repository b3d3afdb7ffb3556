; A core's store of atomic updates that it has not made yet. atomics.py says when that is allowed.
; There is a copy of this file for each store. An address has one slot, and drives out whichever held it.

%Slot.$n = type { i64, $kind }  ; an address, or 0, and the combined amount for it

%Hold.$n = type {
  ptr,  ; 0 the slots
  i64,  ; 1 one less than the number in use. All but the first are cleared only once a launch has shown that it needs them.
  i64,  ; 2 how many updates have not found their address in its slot
  i64,  ; 3 the lowest address held
  i64,  ; 4 the end of the highest
  i64,  ; 5 how many updates have found their address
  i1    ; 6 whether it has ended: the kernel accesses those addresses otherwise, or seldom updates one twice
}

define void @cpu.begin_holding.$n(ptr %thread, ptr %hold, ptr %slots) {
  %with.slots = insertvalue %Hold.$n { ptr null, i64 0, i64 0, i64 -1, i64 0, i64 0, i1 false }, ptr %slots, 0
  store %Hold.$n %with.slots, ptr %hold
  store %Slot.$n zeroinitializer, ptr %slots
  %hold.at = getelementptr %Thread, ptr %thread, i32 0, i32 15, i32 $n
  store ptr %hold, ptr %hold.at
  ret void
}

define ptr @cpu.hold_field.$n(ptr %thread, i32 %field) {
  %hold.at = getelementptr %Thread, ptr %thread, i32 0, i32 15, i32 $n
  %hold = load ptr, ptr %hold.at
  %at = getelementptr i64, ptr %hold, i32 %field
  ret ptr %at
}

define ptr @cpu.slot.$n(ptr %thread, i64 %number) {
  %slots.at = call ptr @cpu.hold_field.$n(ptr %thread, i32 0)
  %mask.at = call ptr @cpu.hold_field.$n(ptr %thread, i32 1)
  %slots = load ptr, ptr %slots.at
  %mask = load i64, ptr %mask.at
  %most = sub i64 $slots, 1
  %in.use = and i64 %number, %mask
  %index = and i64 %in.use, %most  ; so that LLVM keeps a store of one slot in registers
  %slot = getelementptr inbounds %Slot.$n, ptr %slots, i64 %index
  ret ptr %slot
}

define void @cpu.hold.$n(ptr %thread, ptr %pointer, $kind %amount) {
entry:
  %address = ptrtoint ptr %pointer to i64
  %number = udiv i64 %address, $bytes
  %slot = call ptr @cpu.slot.$n(ptr %thread, i64 %number)
  %amount.at = getelementptr inbounds %Slot.$n, ptr %slot, i32 0, i32 1
  %hits.at = call ptr @cpu.hold_field.$n(ptr %thread, i32 5)
  %hits = load i64, ptr %hits.at
  %holder = load i64, ptr %slot
  %found = icmp eq i64 %holder, %address
  %usually = call i1 @llvm.expect.i1(i1 %found, i1 true)
  br i1 %usually, label %combine, label %missed
combine:
  %earlier = load $kind, ptr %amount.at
  $combine
  store $kind %total, ptr %amount.at
  %hits.new = add i64 %hits, 1
  store i64 %hits.new, ptr %hits.at
  ret void
missed:
  %closed.at = call ptr @cpu.hold_field.$n(ptr %thread, i32 6)
  %closed = load i1, ptr %closed.at
  br i1 %closed, label %at.once, label %take
at.once:
  atomicrmw $operation ptr %pointer, $kind %amount monotonic
  ret void
take:
  call void @cpu.empty_slot.$n(ptr %slot)
  store i64 %address, ptr %slot
  store $kind %amount, ptr %amount.at
  %misses.at = call ptr @cpu.hold_field.$n(ptr %thread, i32 2)
  %low.at = call ptr @cpu.hold_field.$n(ptr %thread, i32 3)
  %high.at = call ptr @cpu.hold_field.$n(ptr %thread, i32 4)
  %misses = load i64, ptr %misses.at
  %low = load i64, ptr %low.at
  %high = load i64, ptr %high.at
  %end = add i64 %address, $bytes
  %misses.new = add i64 %misses, 1
  %low.new = call i64 @llvm.umin.i64(i64 %low, i64 %address)
  %high.new = call i64 @llvm.umax.i64(i64 %high, i64 %end)
  store i64 %misses.new, ptr %misses.at
  store i64 %low.new, ptr %low.at
  store i64 %high.new, ptr %high.at
  %often = icmp eq i64 %misses, 256
  %can.grow = icmp ugt i64 $slots, 1
  %grows = and i1 %often, %can.grow
  br i1 %grows, label %grow, label %judge
judge:
  %allowance = add i64 %hits, 16384
  %in.vain = icmp ugt i64 %misses, %allowance
  br i1 %in.vain, label %give.up, label %done
give.up:
  call void @cpu.end_holding.$n(ptr %thread)
  br label %done
grow:
  call void @cpu.empty_slot.$n(ptr %slot)
  call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 ptrtoint (ptr getelementptr (%Slot.$n, ptr null, i32 $slots) to i64), i1 false)
  %mask.at = call ptr @cpu.hold_field.$n(ptr %thread, i32 1)
  %most = sub i64 $slots, 1
  store i64 %most, ptr %mask.at
  br label %done
done:
  ret void
}

define void @cpu.empty_slot.$n(ptr %slot) {
entry:
  %address = load i64, ptr %slot
  %is.empty = icmp eq i64 %address, 0
  br i1 %is.empty, label %done, label %update
update:
  %amount.at = getelementptr inbounds %Slot.$n, ptr %slot, i32 0, i32 1
  %amount = load $kind, ptr %amount.at
  %pointer = inttoptr i64 %address to ptr
  atomicrmw $operation ptr %pointer, $kind %amount monotonic
  store i64 0, ptr %slot
  br label %done
done:
  ret void
}

; Makes all the updates, and holds no more.
define void @cpu.end_holding.$n(ptr %thread) {
entry:
  %mask.at = call ptr @cpu.hold_field.$n(ptr %thread, i32 1)
  %high.at = call ptr @cpu.hold_field.$n(ptr %thread, i32 4)
  %closed.at = call ptr @cpu.hold_field.$n(ptr %thread, i32 6)
  %mask = load i64, ptr %mask.at
  br label %next
next:
  %number = phi i64 [0, %entry], [%number.next, %next]
  %slot = call ptr @cpu.slot.$n(ptr %thread, i64 %number)
  call void @cpu.empty_slot.$n(ptr %slot)
  %number.next = add i64 %number, 1
  %more = icmp ult i64 %number, %mask
  br i1 %more, label %next, label %done
done:
  store i64 0, ptr %mask.at
  store i64 0, ptr %high.at
  store i1 true, ptr %closed.at
  ret void
}

; Comes before an access of the bytes from %first up to %end that must see the updates.
define void @cpu.check.$n(ptr %thread, ptr %first, ptr %end) {
entry:
  %low.at = call ptr @cpu.hold_field.$n(ptr %thread, i32 3)
  %high.at = call ptr @cpu.hold_field.$n(ptr %thread, i32 4)
  %low = load i64, ptr %low.at
  %high = load i64, ptr %high.at
  %from = ptrtoint ptr %first to i64
  %to = ptrtoint ptr %end to i64
  %not.above = icmp ult i64 %from, %high
  %not.below = icmp ugt i64 %to, %low
  %overlaps = and i1 %not.above, %not.below
  %seldom = call i1 @llvm.expect.i1(i1 %overlaps, i1 false)
  br i1 %seldom, label %update, label %done
update:
  call void @cpu.end_holding.$n(ptr %thread)
  br label %done
done:
  ret void
}
