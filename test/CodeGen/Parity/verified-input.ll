; llc verifies its input, so the pipeline's verifiers are idle until a pass changes a function.
;
; DEFINE: %{new} = %{new-llc} -O0 %t/good.ll -o %t.s -passport-summary -passport-idle=skip
; DEFINE: %{idle} = 2>&1 | awk '/were idle/ { print $2 }'
; RUN: split-file %s %t
; RUN: %{new} -passport-forgo=verify %{idle} > %t.counts
; RUN: %{new} %{idle} >> %t.counts
;
; Another plugin could change any function, and deny it.
; RUN: %{new} -load=libm.so.6 %{idle} >> %t.counts
;
; Both verifiers are idle for @plain, and the second for @relative, whose call has been lowered.
; RUN: awk 'NR == 1 { none = $1 } { print $1 - none }' %t.counts | xargs | grep -x "0 3 0"
; RUN: llc -O0 %t/good.ll -o - | cmp - %t.s
;
; This is the assumption.
; RUN: not %{new-llc} -O0 %t/broken.ll -o %t.s 2>&1 | grep "input module cannot be verified"

;--- good.ll
define i32 @plain(i32 %x) {
  ret i32 %x
}

define ptr @relative(ptr %table) {
  %entry = call ptr @llvm.load.relative.i32(ptr %table, i32 4)
  ret ptr %entry
}

;--- broken.ll
define i32 @early() {
  %y = add i32 %x, 1
  %x = add i32 1, 1
  ret i32 %y
}
