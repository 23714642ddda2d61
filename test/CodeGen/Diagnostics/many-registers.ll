; A class of more than 32 registers is allocated as stock does it.
; REQUIRES: many-targets
; RUN: %{same_bytes} %s

; MLGO's tensors cannot hold it. A model leaves it to the heuristic, and a channel says so.
; RUN: %{make-model} --kind mlgo --only eviction --random 1 -o %t.model
; RUN: %{llc} %s -regalloc-enable-advisor=release -regalloc-model=%t.model \
; RUN:   -verify-machineinstrs -o - | grep xvadddp | count 32
; RUN: not %{python} %{source}/examples/host.py %{llc} %s -o %t.s 2>&1 \
; RUN:   | grep "the channel .* tensors hold 32 registers, but function 'crowded'"

target triple = "powerpc64le-unknown-linux-gnu"

declare void @clobber()

define void @crowded(ptr %p) {
  %v = load volatile <64 x double>, ptr %p
  call void @clobber()
  %w = fadd <64 x double> %v, %v
  store volatile <64 x double> %w, ptr %p
  ret void
}
