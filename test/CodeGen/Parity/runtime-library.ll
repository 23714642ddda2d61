; Twins see the runtime library that the host chose, and not one guessed from the module.
; This module names no triple, and the exception model comes from a flag.
;
; REQUIRES: many-targets
; RUN: %{same_bytes} %s
; RUN: %{same_bytes} -mtriple=armv7-linux-gnueabi -exception-model=sjlj %s
; RUN: %{same_bytes} -mtriple=aarch64-linux-gnu -vector-library=sleefgnuabi %s
; RUN: %{new-llc} %s -o - | grep _Unwind_Resume

declare i32 @personality(...)
declare void @work()

define <2 x double> @cleans(<2 x double> %x, ptr %to, ptr %from, i64 %size) personality ptr @personality {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %size, i1 false)
  %rest = frem <2 x double> %x, splat (double 3.0)
  invoke void @work() to label %done unwind label %cleanup
done:
  ret <2 x double> %rest
cleanup:
  %thrown = landingpad { ptr, i32 } cleanup
  call void @work()
  resume { ptr, i32 } %thrown
}
