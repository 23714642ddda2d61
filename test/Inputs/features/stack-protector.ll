; Each strength of stack protector. Instruction selection needs the layout that
; the IR pass chose.
; Machines: ^(?!amdgcn|bpf|nvptx|r600|spirv)

declare void @fill(ptr, ptr)

define void @buffer() ssp {
  %number = alloca i32
  %text = alloca [40 x i8]
  call void @fill(ptr %text, ptr %number)
  ret void
}

define void @nothing_to_protect() sspstrong {
  ret void
}

define void @mixed(i32 %size) sspstrong {
  %number = alloca i32
  %pair = alloca [2 x i16]
  %dynamic = alloca i8, i32 %size
  call void @fill(ptr %pair, ptr %number)
  call void @fill(ptr %dynamic, ptr null)
  ret void
}

define void @tail() sspreq {
  tail call void @fill(ptr null, ptr null)
  ret void
}
