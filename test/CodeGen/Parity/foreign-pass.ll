; A plugin that was built without RTTI runs as it does in stock llc.
;
; DEFINE: %{foreign} = -load=%{lib}/libNoRTTI.so -O0 %s
; RUN: llc %{foreign} -o %t.s && grep -E "p2align.(9|13)$" %t.s
; RUN: %{new-llc} %{foreign} -passport-summary -o %t.new 2>&1 | grep "the new pass manager ran"
; RUN: cmp %t.s %t.new
; RUN: rm -rf %t.saved && %{llc} %{foreign} -passport-save=%t.saved -passport-save-mir=fentry-insert -o - | cmp %t.s
;
; The verifier runs after another's pass, though that reports no change.
; RUN: not --crash llc %{foreign} -breaks-ir -o %t.s 2>&1 | grep "Broken function found"
; RUN: not --crash %{new-llc} %{foreign} -breaks-ir -o %t.s 2>&1 | grep "Broken function found"

target triple = "x86_64-pc-linux-gnu"

define i32 @twice(i32 %x) {
  %y = add i32 %x, %x
  ret i32 %y
}
