; Sets of a warp's lanes, as the bits of an i32.

; Gives 32 if there is none.
define i32 @cpu.lowest_lane(i32 %lanes) {
  %lane = call i32 @llvm.cttz.i32(i32 %lanes, i1 false)
  ret i32 %lane
}

; The lanes among %lanes whose entry in a [32 x i32] equals %value.
define i32 @cpu.lanes_with(ptr %entries, i32 %value, i32 %lanes) {
  %loaded = load <32 x i32>, ptr %entries, align 4
  %all = freeze <32 x i32> %loaded  ; the other lanes' entries may never have been written
  %one = insertelement <32 x i32> poison, i32 %value, i32 0
  %each = shufflevector <32 x i32> %one, <32 x i32> poison, <32 x i32> zeroinitializer
  %equal = icmp eq <32 x i32> %all, %each
  %bits = bitcast <32 x i1> %equal to i32
  %found = and i32 %bits, %lanes
  ret i32 %found
}
