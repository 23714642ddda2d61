; The twin of codegenprepare does not see which functions a block profile names.
; RUN: echo v1 > %t.txt && echo f busy >> %t.txt && echo c 0 >> %t.txt
; DEFINE: %{flags} = -function-sections -basic-block-sections=%t.txt
; RUN: %{same_bytes} %{flags} %s
; RUN: %{exits} 1 passport diff %s -- %{flags} -passport-native=codegenprepare | FileCheck %s
; CHECK: part at pass 'codegenprepare', in function 'busy'

target triple = "x86_64-unknown-linux-gnu"

define void @busy() {
  ret void
}
