; A kernel with a by-value argument and generic pointers to shared memory.
; Machines: ^nvptx

@shared = internal addrspace(3) global [64 x float] poison

define ptx_kernel void @scale(ptr %data, ptr byval({ float, i32 }) %settings) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %factor = load float, ptr %settings
  %generic = addrspacecast ptr addrspace(3) @shared to ptr
  %slot = getelementptr float, ptr %generic, i32 %lane
  %x = load float, ptr %slot
  %y = fmul float %x, %factor
  %cell = getelementptr float, ptr %data, i32 %lane
  store float %y, ptr %cell
  ret void
}
