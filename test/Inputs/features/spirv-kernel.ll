; An OpenCL kernel and its helper.
; Machines: ^spirv(32|64)

define spir_kernel void @clamp(ptr addrspace(1) %cell, i32 %limit) {
entry:
  %x = load i32, ptr addrspace(1) %cell
  %over = icmp sgt i32 %x, %limit
  br i1 %over, label %fix, label %exit
fix:
  %y = call spir_func i32 @halve(i32 %limit)
  store i32 %y, ptr addrspace(1) %cell
  br label %exit
exit:
  ret void
}

define internal spir_func i32 @halve(i32 %x) {
  %y = ashr i32 %x, 1
  ret i32 %y
}
