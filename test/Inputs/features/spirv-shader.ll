; A Vulkan compute shader with a branch to structure.
; Machines: ^spirv-

@result = internal addrspace(10) global i32 0

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %lane = call i32 @llvm.spv.thread.id.i32(i32 0)
  %first = icmp eq i32 %lane, 0
  br i1 %first, label %write, label %exit
write:
  store i32 42, ptr addrspace(10) @result
  br label %exit
exit:
  ret void
}
