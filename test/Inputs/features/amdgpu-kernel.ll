; A kernel with divergent branches, local memory and a chain of calls, whose
; register counts flow from callee to caller.
; Machines: ^amdgcn

@shared = internal addrspace(3) global [64 x float] poison

define amdgpu_kernel void @scale(ptr addrspace(1) %data, i32 %size) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %inside = icmp ult i32 %lane, %size
  br i1 %inside, label %work, label %exit
work:
  %cell = getelementptr float, ptr addrspace(1) %data, i32 %lane
  %x = load float, ptr addrspace(1) %cell
  %y = call float @outer(float %x, i32 %lane)
  %slot = getelementptr float, ptr addrspace(3) @shared, i32 %lane
  store float %y, ptr addrspace(3) %slot
  %old = atomicrmw add ptr addrspace(1) %data, i32 %lane syncscope("agent") monotonic
  br label %exit
exit:
  call void @llvm.amdgcn.s.barrier()
  ret void
}

define internal float @outer(float %x, i32 %index) noinline {
  %scratch = alloca [8 x float], addrspace(5)
  %slot = getelementptr float, ptr addrspace(5) %scratch, i32 %index
  store volatile float %x, ptr addrspace(5) %slot
  %y = call float @inner(float %x)
  %z = fadd float %x, %y
  ret float %z
}

define internal float @inner(float %x) noinline {
  %y = fdiv float 1.0, %x
  ret float %y
}
