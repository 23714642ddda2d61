; Tile registers, which are allocated and configured before all others.
; Machines: \+amx-int8

declare void @clobber()

define void @multiply(ptr %p, ptr %q, i16 %rows, i16 %columns) {
  %a = call x86_amx @llvm.x86.tileloadd64.internal(i16 %rows, i16 64, ptr %p, i64 64)
  %b = call x86_amx @llvm.x86.tileloadd64.internal(i16 16, i16 %columns, ptr %q, i64 64)
  %zero = call x86_amx @llvm.x86.tilezero.internal(i16 %rows, i16 %columns)
  %c = call x86_amx @llvm.x86.tdpbssd.internal(i16 %rows, i16 %columns, i16 64, x86_amx %zero, x86_amx %a, x86_amx %b)
  call void @llvm.x86.tilestored64.internal(i16 %rows, i16 %columns, ptr %p, i64 64, x86_amx %c)
  ret void
}

define void @spill_tile(ptr %p) {
  %a = call x86_amx @llvm.x86.tileloadd64.internal(i16 8, i16 32, ptr %p, i64 64)
  call void @clobber()
  call void @llvm.x86.tilestored64.internal(i16 8, i16 32, ptr %p, i64 64, x86_amx %a)
  ret void
}
