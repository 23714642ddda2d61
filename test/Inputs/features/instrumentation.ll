; Room and hooks that tracers and live patchers ask for.
; Machines: ^(x86_64|aarch64|riscv64|loongarch64|powerpc64le|s390x)-linux

declare void @work()

define void @traced() "function-instrument"="xray-always" {
  call void @work()
  ret void
}

define void @short_of_threshold() "xray-instruction-threshold"="200" {
  ret void
}

define void @patchable() "patchable-function-entry"="2" "patchable-function-prefix"="1" {
  tail call void @work()
  ret void
}

define void @counted() "instrument-function-entry-inlined"="mcount" {
  call void @work()
  ret void
}
