; A profile with its summary: cold code is made small, moved or split off.
; Machines: ^(?!r600|spirv)

declare i32 @work(i32)

define i32 @hot(i32 %x, i32 %y) !prof !{!"function_entry_count", i64 9000} {
entry:
  %odd = icmp ugt i32 %x, 1000
  br i1 %odd, label %never, label %usual, !prof !{!"branch_weights", i32 0, i32 9000}
never:
  %a = call i32 @work(i32 %x)
  %b = udiv i32 %a, 7
  %c = call i32 @work(i32 %b)
  br label %exit
usual:
  %less = icmp slt i32 %x, %y
  %d = select i1 %less, i32 %y, i32 3, !prof !{!"branch_weights", i32 8999, i32 1}
  br label %exit
exit:
  %result = phi i32 [ %c, %never ], [ %d, %usual ]
  ret i32 %result
}

define i32 @cold(i32 %x, ptr %p) !prof !{!"function_entry_count", i64 0} {
  call void @llvm.memset.p0.i32(ptr align 4 %p, i8 0, i32 72, i1 false)
  %y = udiv i32 %x, 7
  ret i32 %y
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"ProfileSummary", !{!1, !2, !3, !4, !5, !6, !7, !8}}
!1 = !{!"ProfileFormat", !"InstrProf"}
!2 = !{!"TotalCount", i64 18000}
!3 = !{!"MaxCount", i64 9000}
!4 = !{!"MaxInternalCount", i64 9000}
!5 = !{!"MaxFunctionCount", i64 9000}
!6 = !{!"NumCounts", i64 4}
!7 = !{!"NumFunctions", i64 2}
!8 = !{!"DetailedSummary", !{!9, !10, !11}}
!9 = !{i32 10000, i64 9000, i32 1}
!10 = !{i32 990000, i64 9000, i32 2}
!11 = !{i32 999999, i64 5, i32 3}
