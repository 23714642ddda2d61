; Attributes that turn passes off for one function, between functions that
; have them on.
; Machines: ^(?!r600|spirv-)

declare i32 @work(i32)

define i32 @unoptimized(i32 %x) noinline optnone {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %y = load i32, ptr %slot
  %z = call i32 @work(i32 %y)
  ret i32 %z
}

define i32 @ordinary(i32 %x) {
  %early = icmp eq i32 %x, 0
  br i1 %early, label %exit, label %slow
slow:
  %y = call i32 @work(i32 %x)
  %z = add i32 %y, %x
  ret i32 %z
exit:
  ret i32 0
}

define void @bare() naked noinline {
  call void asm sideeffect "", ""()
  unreachable
}

define i32 @smallest(i32 %x) minsize optsize {
  %y = udiv i32 %x, 10
  %z = tail call i32 @work(i32 %y)
  ret i32 %z
}

define i32 @rare(i32 %x) cold uwtable "frame-pointer"="all" {
  %y = mul i32 %x, 9
  ret i32 %y
}
