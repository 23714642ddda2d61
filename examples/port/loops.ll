; One function for AlignLoops to change, one to leave, and one to skip.

declare i1 @more()

define void @repeat() {
entry:
  br label %again
again:
  %go = call i1 @more()
  br i1 %go, label %again, label %done
done:
  ret void
}

define i1 @once() {
  %go = call i1 @more()
  ret i1 %go
}

define void @unoptimised() noinline optnone {
entry:
  br label %again
again:
  %go = call i1 @more()
  br i1 %go, label %again, label %done
done:
  ret void
}
