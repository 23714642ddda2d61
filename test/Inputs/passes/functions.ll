; Functions for the passes beside this file: loops, and an optnone function between others.

target triple = "x86_64-unknown-linux-gnu"

@first = global i32 0
@second = global i32 0

declare i1 @more(i32)

define void @loop() {
entry:
  br label %again
again:
  %i = phi i32 [ 0, %entry ], [ %next, %again ]
  %next = add i32 %i, 1
  %go = call i1 @more(i32 %i)
  br i1 %go, label %again, label %done
done:
  ret void
}

define void @untouched() noinline optnone {
entry:
  br label %again
again:
  %go = call i1 @more(i32 0)
  br i1 %go, label %again, label %done
done:
  ret void
}

define i32 @straight(i32 %x) {
  ret i32 %x
}
