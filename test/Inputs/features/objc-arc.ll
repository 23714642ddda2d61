; Reference counting that is contracted during code generation.
; Machines: apple

declare ptr @make()

define ptr @keep() {
  %object = call ptr @make()
  %held = call ptr @llvm.objc.retain(ptr %object)
  %pooled = call ptr @llvm.objc.autorelease(ptr %object)
  call void (...) @llvm.objc.clang.arc.use(ptr %object)
  ret ptr %object
}
