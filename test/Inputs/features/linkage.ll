; Functions that get no code, have no name, or are reached in other ways than
; by a call. Callers come first, so call-graph order is not the module's order.
; Machines: ^(?!r600|spirv-)

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }]
@state = internal global i32 0

define internal void @start() {
  %a = call i32 @twice(i32 3)
  %b = call i32 @0(i32 %a)
  %c = call i32 @even(i32 %b)
  %d = add i32 %b, %c
  store i32 %d, ptr @state
  ret void
}

define available_externally i32 @twice(i32 %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}

define internal i32 @0(i32 %x) norecurse {
  %y = xor i32 %x, 5
  ret i32 %y
}

define linkonce_odr i32 @even(i32 %x) {
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %yes, label %more
yes:
  ret i32 1
more:
  %y = tail call i32 @odd(i32 %x)
  ret i32 %y
}

define private i32 @odd(i32 %x) {
  %y = sub i32 %x, 1
  %z = call i32 @even(i32 %y)
  ret i32 %z
}

define internal void @unused() {
  unreachable
}
