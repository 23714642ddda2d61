; Changes of streaming mode and lazy saves of the ZA array.
; Machines: \+sme2

declare double @streaming(double) "aarch64_pstate_sm_enabled"
declare void @private_za()

define double @enter_twice(double %x) {
  %a = call double @streaming(double %x)
  %b = call double @streaming(double %a)
  ret double %b
}

define void @owns_za() "aarch64_new_za" {
  call void @private_za()
  ret void
}
