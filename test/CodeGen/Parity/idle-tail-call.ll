; The prologue cannot move, yet shrink wrapping is not idle. At the tail call it asks the target
; what to save, and ARM then adds a stack slot.
;
; REQUIRES: many-targets
; RUN: llc %s -o %t.stock
; RUN: %{new-llc} %s -o - | cmp - %t.stock
; RUN: llc -enable-shrink-wrap=false %s -o - | %{differ} - %t.stock

target triple = "armv7-linux-gnueabi"

declare void @next()

define void @crowded(i1 %writes) {
  %buffer = alloca [8192 x i8]
  call void asm sideeffect "", "~{r4},~{r5},~{r6},~{r7},~{r8},~{r9},~{r10},~{r11},~{lr}"()
  br i1 %writes, label %write, label %leave
write:
  store volatile i32 0, ptr %buffer
  br label %leave
leave:
  tail call void @next()
  ret void
}

; The tail call counts even if another call comes before it in its block.
define void @after_a_call() {
  %buffer = alloca [8192 x i8]
  call void @next()
  call void asm sideeffect "", "~{r4},~{r5},~{r6},~{r7},~{r8},~{r9},~{r10},~{r11},~{lr}"()
  store volatile i32 0, ptr %buffer
  tail call void @next()
  ret void
}
