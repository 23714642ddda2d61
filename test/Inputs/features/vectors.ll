; Masked, reducing, interleaved and mathematical vector operations, which a
; target either selects or has an IR pass take apart.
; Machines: ^(?!bpf|r600|spirv)

define void @masked(ptr %p, ptr %q) {
  %keys = load <4 x i32>, ptr %q
  %mask = icmp sgt <4 x i32> %keys, zeroinitializer
  %a = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %p, <4 x i1> %mask, <4 x i32> %keys)
  %addresses = getelementptr i32, ptr %p, <4 x i32> %a
  %b = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %addresses, <4 x i1> %mask, <4 x i32> %a)
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %b, ptr align 4 %q, <4 x i1> %mask)
  ret void
}

define i16 @interleaved(ptr %p) {
  %both = load <16 x i16>, ptr %p
  %even = shufflevector <16 x i16> %both, <16 x i16> poison, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 8, i32 10, i32 12, i32 14>
  %odd = shufflevector <16 x i16> %both, <16 x i16> poison, <8 x i32> <i32 1, i32 3, i32 5, i32 7, i32 9, i32 11, i32 13, i32 15>
  %product = mul <8 x i16> %even, %odd
  %sum = call i16 @llvm.vector.reduce.add.v8i16(<8 x i16> %product)
  ret i16 %sum
}

define void @sine(ptr %p) {
  %x = load <4 x float>, ptr %p
  %y = call afn <4 x float> @llvm.sin.v4f32(<4 x float> %x)
  store <4 x float> %y, ptr %p
  ret void
}
