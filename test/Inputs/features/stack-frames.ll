; Safe stacks, probes, realignment and slots whose lifetimes do not overlap.
; Machines: ^(x86_64|i686|aarch64|armv7a|riscv|powerpc|s390x).*linux

declare void @use(ptr)

define void @safe() safestack sspstrong {
  %text = alloca [64 x i8]
  call void @use(ptr %text)
  ret void
}

define void @probed() "probe-stack"="inline-asm" {
  %pages = alloca [70000 x i8], align 64
  call void @use(ptr %pages)
  ret void
}

define void @shared_slot() {
  %first = alloca [100 x i32]
  %second = alloca [80 x i32]
  call void @llvm.lifetime.start.p0(ptr %first)
  call void @use(ptr %first)
  call void @llvm.lifetime.end.p0(ptr %first)
  call void @llvm.lifetime.start.p0(ptr %second)
  call void @use(ptr %second)
  call void @llvm.lifetime.end.p0(ptr %second)
  ret void
}
