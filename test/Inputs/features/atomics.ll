; Atomics that become instructions, loops or library calls.
; Machines: ^(?!bpf|r600|spirv-)

define i32 @update(ptr %p, i32 %x) {
  %a = atomicrmw add ptr %p, i32 %x seq_cst
  %b = atomicrmw nand ptr %p, i32 %a acquire
  %pair = cmpxchg weak ptr %p, i32 %a, i32 %b acq_rel monotonic
  %c = extractvalue { i32, i1 } %pair, 0
  ret i32 %c
}

define i8 @narrow(ptr %p, i8 %x) {
  %a = atomicrmw umax ptr %p, i8 %x monotonic
  fence release
  ret i8 %a
}

define void @wide(ptr %p, ptr %q) {
  %a = load atomic i64, ptr %p acquire, align 8
  store atomic i64 %a, ptr %q seq_cst, align 8
  %b = atomicrmw fadd ptr %q, float 1.0 monotonic
  ret void
}
