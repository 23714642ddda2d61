; Calls and intrinsics that IR passes expand, by what the target's library has.
; Machines: ^(?!bpf|r600|spirv)

declare double @sqrt(double)
declare i32 @memcmp(ptr, ptr, i64)

define double @root(double %x, double %y) {
  %a = call double @sqrt(double %x)
  %b = call double @sqrt(double %y) memory(none)
  %c = frem double %a, %b
  ret double %c
}

define i1 @copy_and_compare(ptr %p, ptr %q, i32 %size) {
  %order = call i32 @memcmp(ptr %p, ptr %q, i64 12)
  call void @llvm.memcpy.p0.p0.i32(ptr %p, ptr %q, i32 24, i1 false)
  call void @llvm.memset.p0.i32(ptr %q, i8 0, i32 %size, i1 false)
  %equal = icmp eq i32 %order, 0
  %known = call i1 @llvm.is.constant.i32(i32 %size)
  %result = xor i1 %equal, %known
  ret i1 %result
}

define void @divide_wide(ptr %p, ptr %q) {
  %a = load i129, ptr %p
  %b = load i129, ptr %q
  %c = udiv i129 %a, %b
  store i129 %c, ptr %p
  ret void
}
