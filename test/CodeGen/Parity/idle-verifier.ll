; The verifier matches a recovery with an escape in another function, so it must see both, though
; only one of them has changed since it last ran.
;
; RUN: llc -O0 %s -o %t.stock
; RUN: %{new-llc} -O0 %s -o - | cmp - %t.stock

target triple = "x86_64-pc-windows-msvc"

define void @parent() {
  %slot = alloca i32
  call void (...) @llvm.localescape(ptr %slot)
  ret void
}

define ptr @child(ptr %frame) {
  %slot = call ptr @llvm.localrecover(ptr @parent, ptr %frame, i32 0)
  ret ptr %slot
unreached:
  ret ptr null
}
