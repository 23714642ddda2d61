; Every model of thread-local storage, and globals that can be merged.
; Machines: ^(?!amdgcn|avr|bpf|lanai|msp430|nvptx|r600|spirv)

@general = external thread_local global i32
@local_a = internal thread_local(localdynamic) global i32 1
@local_b = internal thread_local(localdynamic) global i32 2
@initial = external thread_local(initialexec) global i32
@exec = thread_local(localexec) global i32 0
@plain_a = internal global i32 0
@plain_b = internal global i32 0

define i32 @gather() {
  %address = call ptr @llvm.threadlocal.address.p0(ptr @general)
  %a = load i32, ptr %address
  %b = load i32, ptr @local_a
  %c = load i32, ptr @local_b
  %d = load i32, ptr @initial
  store i32 %a, ptr @exec
  store i32 %b, ptr @plain_a
  store i32 %c, ptr @plain_b
  ret i32 %d
}
