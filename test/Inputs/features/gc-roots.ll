; Collectors with stack roots. The printer needs the safe points that an
; analysis collects for the whole module.
; Machines: ^(x86_64|i686|aarch64)-linux

declare ptr @allocate()

define ptr @shadow() gc "shadow-stack" {
  %root = alloca ptr
  call void @llvm.gcroot(ptr %root, ptr null)
  %object = call ptr @allocate()
  store ptr %object, ptr %root
  ret ptr %object
}

define ptr @frame_table() gc "ocaml" {
  %root = alloca ptr
  call void @llvm.gcroot(ptr %root, ptr null)
  %object = call ptr @allocate()
  store ptr %object, ptr %root
  %other = call ptr @allocate()
  ret ptr %other
}
