; The scheduler's side of warp operations: which of a warp's waiting lanes may go on together.

; Lanes at activemask go on only when no others can, so that diverged lanes have time to catch up.
define void @cpu.release_lanes(ptr %warp) {
entry:
  %any = call i1 @cpu.release_masked(ptr %warp)
  %converging.at = getelementptr %Warp, ptr %warp, i32 0, i32 4
  %converging = load i32, ptr %converging.at
  %none = icmp eq i32 %converging, 0
  %skip = or i1 %any, %none
  br i1 %skip, label %done, label %converge
converge:
  %group = call i32 @cpu.earliest_lanes(ptr %warp, i32 %converging)
  call void @cpu.release_group(ptr %warp, ptr %converging.at, i32 %group)
  br label %done
done:
  ret void
}

; As in PTX, an operation completes when every live lane of its mask has made the same request,
; from whichever call site. Gives whether any did.
define i1 @cpu.release_masked(ptr %warp) {
entry:
  %waiting.at = getelementptr %Warp, ptr %warp, i32 0, i32 3
  %requests = getelementptr %Warp, ptr %warp, i32 0, i32 5
  %live = load i32, ptr %warp
  %waiting = load i32, ptr %waiting.at
  br label %next
next:
  %pending = phi i32 [%waiting, %entry], [%rest, %examine], [%rest, %release]
  %none = icmp eq i32 %pending, 0
  br i1 %none, label %done, label %examine
examine:
  %lane = call i32 @cpu.lowest_lane(i32 %pending)
  %request.at = getelementptr i64, ptr %requests, i32 %lane
  %request = load i64, ptr %request.at
  %group = call i32 @cpu.lanes_asking(ptr %requests, i64 %request, i32 %pending)
  %rest = xor i32 %pending, %group
  %mask = trunc i64 %request to i32
  %needed = and i32 %mask, %live
  %complete = icmp eq i32 %group, %needed
  br i1 %complete, label %release, label %next
release:
  call void @cpu.release_group(ptr %warp, ptr %waiting.at, i32 %group)
  br label %next
done:
  %left = load i32, ptr %waiting.at
  %any = icmp ne i32 %left, %waiting
  ret i1 %any
}

; The lanes among %lanes, which is not empty, whose call site comes first in the program.
define i32 @cpu.earliest_lanes(ptr %warp, i32 %lanes) {
  %requests = getelementptr %Warp, ptr %warp, i32 0, i32 5
  %all = load <32 x i64>, ptr %requests, align 8
  %chosen = bitcast i32 %lanes to <32 x i1>
  %sites = select <32 x i1> %chosen, <32 x i64> %all, <32 x i64> splat (i64 -1)
  %earliest = call i64 @llvm.vector.reduce.umin.v32i64(<32 x i64> %sites)
  %group = call i32 @cpu.lanes_asking(ptr %requests, i64 %earliest, i32 %lanes)
  ret i32 %group
}

; Moves %group, which is not empty, from the set %waiting to the ready lanes, and publishes its values.
define void @cpu.release_group(ptr %warp, ptr %waiting, i32 %group) {
entry:
  %ready = getelementptr %Warp, ptr %warp, i32 0, i32 1
  call void @cpu.remove_lanes(ptr %waiting, i32 %group)
  call void @cpu.add_lanes(ptr %ready, i32 %group)
  br label %next
next:
  %pending = phi i32 [%group, %entry], [%rest, %next]
  %lane = call i32 @cpu.lowest_lane(i32 %pending)
  %brought = getelementptr %Warp, ptr %warp, i32 0, i32 6, i32 %lane
  %published = getelementptr %Warp, ptr %warp, i32 0, i32 7, i32 %lane
  %companions = getelementptr %Warp, ptr %warp, i32 0, i32 8, i32 %lane
  %value = load i32, ptr %brought
  store i32 %value, ptr %published
  store i32 %group, ptr %companions
  %below = sub i32 %pending, 1
  %rest = and i32 %pending, %below
  %none = icmp eq i32 %rest, 0
  br i1 %none, label %done, label %next
done:
  ret void
}

; The lanes among %lanes that have made a request.
define i32 @cpu.lanes_asking(ptr %requests, i64 %request, i32 %lanes) {
  %loaded = load <32 x i64>, ptr %requests, align 8
  %all = freeze <32 x i64> %loaded  ; the other lanes may never have made one
  %one = insertelement <32 x i64> poison, i64 %request, i32 0
  %each = shufflevector <32 x i64> %one, <32 x i64> poison, <32 x i32> zeroinitializer
  %equal = icmp eq <32 x i64> %all, %each
  %bits = bitcast <32 x i1> %equal to i32
  %found = and i32 %bits, %lanes
  ret i32 %found
}
