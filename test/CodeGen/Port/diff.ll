; Instruction selection writes the stack protector's check on this target. Its
; twin does not see what the legacy stack protector decided.
; DEFINE: %{mixed} = -O2 -passport-legacy=stack-protector -passport-native=x86-isel

; RUN: passport diff %s -- -O2 | grep "^1 equal, 0 different"
; RUN: passport diff %s -- -O2 -passport-native=x86-isel
; RUN: %{exits} 1 passport diff %s -- %{mixed} | FileCheck %s
; CHECK: diff.ll: the managers part at pass 'x86-isel', in function 'guarded'
; CHECK: --- legacy
; CHECK: - {{.*}}__stack_chk_fail

; Folders, odd names, and reduction.
; RUN: rm -rf %t && mkdir -p "%t/in put/é" && cd %t
; RUN: cp %s "in put/é/a b.ll" && cp %S/loop.ll "in put" && touch "in put/notes.txt"
; RUN: %{exits} 1 passport diff --reduce "in put" -- %{mixed} | FileCheck %s --check-prefix=FOLDER
; FOLDER: in put/é/a b.ll: the managers part
; FOLDER: reduced to a b.reduced.ll
; FOLDER: 1 equal, 1 different, 0 not compared
; RUN: %{lacks} bystander "a b.reduced.ll"
; RUN: %{exits} 1 passport diff "a b.reduced.ll" -- %{mixed} | grep "part at pass 'x86-isel'"

; Other people's plugins: this twin runs under optnone, and its legacy pass not.
; RUN: sed 's/sspstrong/noinline optnone/' %s > optnone.ll
; RUN: %{exits} 1 passport diff --plugin=%{lib}/libMistakes.so optnone.ll -- -scenario=optnone \
; RUN:   | grep "part at pass 'by-hand', in function 'guarded'"

; Trouble.
; RUN: echo nonsense > bad.ll
; RUN: %{exits} 2 passport diff bad.ll %s 2>&1 | grep "'bad.ll': under the legacy pass manager: .*error"
; RUN: %{exits} 2 passport diff missing.ll 2>&1 | grep "No such file"
; RUN: %{exits} 2 passport diff %s -- -passport-native=gredy 2>&1 | grep "did you mean"
; RUN: %{exits} 2 passport diff --nonsense %s
; RUN: %{exits} 2 passport

target triple = "x86_64-apple-macosx14"

declare void @fill(ptr)

define i32 @bystander(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}

define void @guarded() sspstrong {
  %buffer = alloca [16 x i8]
  call void @fill(ptr %buffer)
  ret void
}
