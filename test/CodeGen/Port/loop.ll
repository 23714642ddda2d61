; A hot loop, for the example pass and for the passes with mistakes.
; RUN: llc -load-pass-plugin=%{lib}/libAlignHotLoops.so %s -o - | FileCheck %s
; RUN: llc -load-pass-plugin=%{lib}/libAlignHotLoops.so -enable-new-pm %s -o - | FileCheck %s
; RUN: llc -load-pass-plugin=%{lib}/libAlignHotLoops.so -enable-new-pm -O0 %s -o - | %{lacks} "p2align.6"
; CHECK: .p2align 6
; CHECK-NEXT: %loop

target triple = "x86_64-unknown-linux-gnu"

define void @fill(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store volatile i64 %i, ptr %p
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
