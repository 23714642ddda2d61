; Leaf functions without memory, calls or division, which any target compiles.

define i32 @mix(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  %high = lshr i32 %sum, 7
  %mixed = xor i32 %high, %a
  %less = icmp ult i32 %mixed, %b
  %result = select i1 %less, i32 %mixed, i32 %sum
  ret i32 %result
}

define i32 @count_steps(i32 %start) {
entry:
  br label %loop
loop:
  %value = phi i32 [ %start, %entry ], [ %half, %loop ]
  %steps = phi i32 [ 0, %entry ], [ %next, %loop ]
  %half = lshr i32 %value, 1
  %next = add i32 %steps, %half
  %done = icmp eq i32 %half, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %next
}
