; Mitigations for speculative loads, one of which needs dominance frontiers.
; Machines: ^x86_64-linux-gnu\b

define i32 @fenced(ptr %table, ptr %callee) "target-features"="+lvi-cfi,+lvi-load-hardening" {
  %row = load ptr, ptr %table
  %value = load i32, ptr %row
  call void %callee()
  ret i32 %value
}

define i32 @masked(ptr %table, i1 %valid) speculative_load_hardening {
  br i1 %valid, label %read, label %skip
read:
  %value = load i32, ptr %table
  ret i32 %value
skip:
  ret i32 0
}
