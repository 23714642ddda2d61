target triple = "x86_64-pc-linux-gnu"

declare void @first()
declare void @second()
declare void @third()

define void @dispatch(i32 %code) minsize optsize nounwind {
  switch i32 %code, label %end [
    i32 0, label %a
    i32 1, label %b
    i32 3, label %c
    i32 6, label %a
    i32 8, label %d
  ]
a:
  tail call void @first()
  ret void
b:
  tail call void @second()
  ret void
c:
  tail call void @third()
  ret void
d:
  store volatile i32 0, ptr null
  ret void
end:
  ret void
}
