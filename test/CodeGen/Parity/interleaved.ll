; The option makes a difference to this input, and the twin would miss it.
; REQUIRES: many-targets
; RUN: %{new-llc} -mtriple=aarch64 -lower-interleaved-accesses=false %s -o - | %{lacks} ld2
; RUN: passport diff %s -- -mtriple=aarch64
; RUN: %{exits} 1 passport diff %s -- -mtriple=aarch64 -lower-interleaved-accesses=false \
; RUN:   -passport-native=interleaved-access | FileCheck %s
; CHECK: part at pass 'interleaved-access', in function 'pairs'

define <4 x i32> @pairs(ptr %p) {
  %all = load <8 x i32>, ptr %p
  %even = shufflevector <8 x i32> %all, <8 x i32> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  %odd = shufflevector <8 x i32> %all, <8 x i32> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %product = mul <4 x i32> %even, %odd
  ret <4 x i32> %product
}
