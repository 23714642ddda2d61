; Under optnone, the legacy expand-ir-insts ignores assumptions; its twin does not.
; REQUIRES: many-targets
; RUN: %{same_bytes} -O2 -mcpu=gfx900 %s
; RUN: %{new-llc} -O2 -mcpu=gfx900 -debug-pass-manager %s -o %t.s 2>&1 | FileCheck %s
; CHECK: Running pass: legacy<expand-ir-insts> on remainder

target triple = "amdgcn-amd-amdhsa"

define float @remainder(float %x, float %y) noinline optnone {
  %size = call float @llvm.fabs.f32(float %x)
  %finite = fcmp one float %size, 0x7FF0000000000000
  call void @llvm.assume(i1 %finite)
  %rest = frem float %x, %y
  ret float %rest
}
