; LLVM 23's own pipelines go wrong on these, and audit says why.

; REQUIRES: llvm-23, x86-target, bpf-target
; RUN: %{exits} 1 passport audit %s -- -mtriple=x86_64 | FileCheck %s --check-prefix=X86
; X86: missing 'x86-execution-domain-fix': 1 test (1 with no other cause); only worse code
; RUN: %{exits} 1 passport audit %s -- -mtriple=x86_64 -global-isel | grep "^refused 'irtranslator'"

; A name may escape mangling, and a function may have none.
; RUN: sed 's/@clear/@"\\01clear"/' %s > %t.marked.ll
; RUN: %{exits} 1 passport audit %t.marked.ll -- -mtriple=x86_64 | FileCheck %s --check-prefix=X86
; RUN: sed 's/@clear/@0/' %s > %t.unnamed.ll
; RUN: %{exits} 1 passport audit %t.unnamed.ll -- -mtriple=x86_64 | FileCheck %s --check-prefix=X86

; The printer crashes on these whatever code it gets, though a pass is missing too.
; RUN: %{exits} 1 passport audit %s -- -mtriple=x86_64 -basic-block-address-map | grep "^crash 'x86-asm-printer'"

; RUN: clang -O2 -target bpf -S -emit-llvm %{cases}/pick.c -o %t.ll
; RUN: %{exits} 1 passport audit %t.ll | FileCheck %s --check-prefix=BPF
; BPF:      stale-analysis 'unreachable-mbb-elimination': 1 test; llc fails
; BPF-NEXT: SlotIndexesAnalysis; 'register-coalescer' then goes wrong

define void @clear(ptr %P) {
  %Old = load <2 x i64>, ptr %P
  %New = xor <2 x i64> %Old, <i64 1, i64 2>
  store <2 x i64> %New, ptr %P
  ret void
}
