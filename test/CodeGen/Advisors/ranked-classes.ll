; RISC-V's groups of vector registers run out if single ones are scattered. These two policies do
; that under stock llc. Models are left out of such a round of allocation.

; REQUIRES: many-targets
; DEFINE: %{input} = -mattr=+v -verify-machineinstrs %s -o %t.s
; RUN: not %{python} %{source}/examples/host.py llc %{input} 2>&1 | grep "requires more registers"
; RUN: not %{odd_host} shortest llc %{input} 2>&1 | grep "requires more registers"

; RUN: %{make-model} --kind mlgo --only eviction --linear weighed_reads_by_max=-1 -o %t.eviction
; RUN: %{make-model} --kind mlgo --random 1 -o %t.both
; RUN: %{make-model} --kind mlgo --only priority --linear li_size=-1 stage=1e6 -o %t.priority
; DEFINE: %{release} = -regalloc-enable-advisor=release -regalloc-model
; RUN: %{same_bytes} -mattr=+v %s -- %{release}=%t.eviction -regalloc-priority-model=%t.priority
; RUN: %{make-model} --random 1 -o %t.residual
; RUN: %{same_bytes} -mattr=+v %s -- %{release}=%t.residual
; RUN: %{same_bytes} -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %{features}/amdgpu-kernel.ll \
; RUN:   -- %{release}=%t.both

target triple = "riscv64"

%m1 = type <vscale x 2 x i32>
%m2 = type <vscale x 4 x i32>
%m4 = type <vscale x 8 x i32>
%m8 = type <vscale x 16 x i32>

define void @evictions(ptr %p) {
  %v1 = load volatile %m2, ptr %p
  %v2 = load volatile %m1, ptr %p
  %v3 = load volatile %m4, ptr %p
  %v4 = load volatile %m1, ptr %p
  %v5 = load volatile %m2, ptr %p
  %v6 = load volatile %m4, ptr %p
  %v7 = load volatile %m8, ptr %p
  %v8 = load volatile %m4, ptr %p
  %v9 = load volatile %m1, ptr %p
  %v10 = call %m8 asm sideeffect "", "=&^vr,^vr,^vr,^vr,^vr,^vr,^vr,^vr"(%m1 %v4, %m8 %v7, %m2 %v1, %m1 %v9, %m4 %v6, %m1 %v2, %m2 %v5)
  %v11 = call %m8 asm sideeffect "", "=&^vr,^vr,^vr,^vr,^vr,^vr,^vr,^vr,^vr"(%m2 %v5, %m1 %v4, %m4 %v8, %m1 %v9, %m1 %v2, %m8 %v10, %m4 %v3, %m2 %v1)
  %v12 = call %m1 asm sideeffect "", "=&^vr,^vr,^vr,^vr,^vr,^vr,^vr,^vr,^vr,^vr"(%m2 %v1, %m4 %v6, %m8 %v10, %m4 %v8, %m1 %v2, %m2 %v5, %m4 %v3, %m1 %v4, %m1 %v9)
  %v13 = call %m8 asm sideeffect "", "=&^vr,^vr,^vr,^vr,^vr,^vr,^vr"(%m2 %v5, %m8 %v11, %m1 %v9, %m4 %v3, %m8 %v10, %m1 %v12)
  %v14 = call %m4 asm sideeffect "", "=&^vr,^vr,^vr,^vr,^vr,^vr,^vr"(%m8 %v7, %m4 %v6, %m1 %v4, %m1 %v2, %m8 %v13, %m4 %v8)
  %v15 = call %m1 asm sideeffect "", "=&^vr,^vr,^vr,^vr,^vr,^vr,^vr,^vr,^vr"(%m1 %v9, %m4 %v8, %m1 %v2, %m8 %v11, %m4 %v14, %m2 %v5, %m1 %v12, %m8 %v10)
  store volatile %m8 %v7, ptr %p
  store volatile %m8 %v11, ptr %p
  ret void
}

define void @order(ptr %p) {
  %v1 = load volatile %m2, ptr %p
  %v2 = load volatile %m8, ptr %p
  %v3 = load volatile %m1, ptr %p
  %v4 = load volatile %m8, ptr %p
  %v5 = load volatile %m1, ptr %p
  %v6 = load volatile %m1, ptr %p
  %v7 = load volatile %m1, ptr %p
  %v8 = load volatile %m4, ptr %p
  %v9 = load volatile %m1, ptr %p
  %v10 = load volatile %m4, ptr %p
  %v11 = load volatile %m4, ptr %p
  %v12 = load volatile %m1, ptr %p
  %v13 = call %m1 asm sideeffect "", "=&^vr,^vr,^vr,^vr,^vr,^vr,^vr,^vr,^vr,^vr,^vr,^vr"(%m2 %v1, %m1 %v3, %m4 %v10, %m4 %v11, %m4 %v8, %m1 %v6, %m1 %v12, %m1 %v5, %m8 %v2, %m1 %v7, %m1 %v9)
  %v14 = call %m1 asm sideeffect "", "=&^vr,^vr,^vr,^vr,^vr,^vr,^vr,^vr,^vr,^vr,^vr"(%m8 %v2, %m4 %v10, %m4 %v11, %m1 %v13, %m8 %v4, %m1 %v12, %m1 %v9, %m1 %v7, %m2 %v1, %m1 %v5)
  store volatile %m8 %v2, ptr %p
  store volatile %m1 %v3, ptr %p
  store volatile %m1 %v6, ptr %p
  store volatile %m4 %v8, ptr %p
  store volatile %m4 %v10, ptr %p
  ret void
}
