; A sequence that repeats across functions, for the machine outliner.
; Machines: ^(x86_64|i.86|aarch64|arm|thumb|riscv)

define void @first(ptr %p) minsize noredzone nounwind {
  store volatile i32 11, ptr %p
  store volatile i32 22, ptr %p
  store volatile i32 33, ptr %p
  store volatile i32 44, ptr %p
  ret void
}

define void @second(ptr %p) minsize noredzone nounwind {
  store volatile i32 1, ptr %p
  store volatile i32 11, ptr %p
  store volatile i32 22, ptr %p
  store volatile i32 33, ptr %p
  store volatile i32 44, ptr %p
  ret void
}

define void @third(ptr %p) minsize noredzone nounwind {
  store volatile i32 2, ptr %p
  store volatile i32 11, ptr %p
  store volatile i32 22, ptr %p
  store volatile i32 33, ptr %p
  store volatile i32 44, ptr %p
  ret void
}
