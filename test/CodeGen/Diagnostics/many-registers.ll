; A class of more than 32 registers is allocated as stock does it.
; RUN: %{same_bytes} %s

target triple = "powerpc64le-unknown-linux-gnu"

declare void @clobber()

define void @crowded(ptr %p) {
  %v = load volatile <64 x double>, ptr %p
  call void @clobber()
  %w = fadd <64 x double> %v, %v
  store volatile <64 x double> %w, ptr %p
  ret void
}
