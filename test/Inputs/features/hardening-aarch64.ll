; Mitigations on AArch64. The thunks are functions made during code generation.
; Machines: ^aarch64-linux

declare void @use(ptr)

define void @straight_line(ptr %callee) "target-features"="+harden-sls-blr,+harden-sls-retbr" {
  call void %callee()
  ret void
}

define void @signed() uwtable "sign-return-address"="all" "branch-target-enforcement" {
  call void @use(ptr null)
  ret void
}

define void @tagged() sanitize_memtag "target-features"="+mte" {
  %slot = alloca [32 x i8]
  call void @use(ptr %slot)
  ret void
}
