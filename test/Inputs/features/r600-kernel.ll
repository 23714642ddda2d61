; A kernel with a loop, for the structuriser of the older AMD GPUs.
; Machines: ^r600

define amdgpu_kernel void @fill(ptr addrspace(1) %data, i32 %size) {
entry:
  %lane = call i32 @llvm.r600.read.tidig.x()
  br label %loop
loop:
  %index = phi i32 [ %lane, %entry ], [ %next, %loop ]
  %cell = getelementptr i32, ptr addrspace(1) %data, i32 %index
  store i32 %lane, ptr addrspace(1) %cell
  %next = add i32 %index, 64
  %more = icmp ult i32 %next, %size
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
