; What managed runtimes use: statepoints, stack maps and implicit null checks.
; Machines: ^(x86_64|aarch64|arm64)-(linux-gnu\b|apple)

declare void @collect()

define ptr addrspace(1) @relocate(ptr addrspace(1) %object) gc "statepoint-example" {
  %token = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 1, i32 0, ptr elementtype(void ()) @collect, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %object), "deopt"(i32 7) ]
  %moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %token, i32 0, i32 0)
  ret ptr addrspace(1) %moved
}

define i64 @patch(i64 %x) {
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 2, i32 0, i64 %x)
  call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 3, i32 16, ptr null, i32 0, i64 %x)
  ret i64 %x
}

define i32 @field(ptr %object) {
  %null = icmp eq ptr %object, null
  br i1 %null, label %missing, label %present, !make.implicit !{}
present:
  %value = load i32, ptr %object
  ret i32 %value
missing:
  ret i32 -1
}
