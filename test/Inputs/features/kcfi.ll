; Type checks before indirect calls.
; Machines: ^(x86_64|aarch64|riscv64)-linux-gnu\b

define void @dispatch(ptr %callee) !kcfi_type !1 {
  call void %callee() [ "kcfi"(i32 4242) ]
  tail call void %callee() [ "kcfi"(i32 77) ]
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 4, !"kcfi", i32 1}
!1 = !{i32 4242}
