; Mitigations on x86. The thunks are functions made during code generation.
; Machines: ^(x86_64|i686)-linux-gnu\b

define void @retpoline(ptr %callee) "target-features"="+retpoline-indirect-calls,+retpoline-indirect-branches" {
  call void %callee()
  tail call void %callee()
  ret void
}

define i32 @returns(i32 %x) fn_ret_thunk_extern "zero-call-used-regs"="used-gpr" {
  ret i32 %x
}

define void @entry_hook() "fentry-call"="true" {
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"cf-protection-branch", i32 1}
