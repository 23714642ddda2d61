; Scalable vectors that live across a call. RISC-V allocates them in a round of
; their own.
; Machines: \+sve2|^riscv.*\+v

declare void @clobber()

define i32 @across_call(ptr %p, ptr %q, i64 %count) {
  %mask = call <vscale x 4 x i1> @llvm.get.active.lane.mask.nxv4i1.i64(i64 0, i64 %count)
  %a = call <vscale x 4 x i32> @llvm.masked.load.nxv4i32.p0(ptr align 4 %p, <vscale x 4 x i1> %mask, <vscale x 4 x i32> zeroinitializer)
  %wide = load <vscale x 8 x double>, ptr %q
  call void @clobber()
  %square = fmul <vscale x 8 x double> %wide, %wide
  store <vscale x 8 x double> %square, ptr %q
  %b = mul <vscale x 4 x i32> %a, %a
  call void @llvm.masked.store.nxv4i32.p0(<vscale x 4 x i32> %b, ptr align 4 %p, <vscale x 4 x i1> %mask)
  %sum = call i32 @llvm.vector.reduce.add.nxv4i32(<vscale x 4 x i32> %b)
  ret i32 %sum
}
