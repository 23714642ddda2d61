; Each function gives work to a pass that is idle in most.

declare void @use(ptr)
declare i32 @personality(...)
declare i32 @bcmp(ptr, ptr, i64)

define void @lifetimes() sanitize_memtag {
  %a = alloca [64 x i8]
  %b = alloca [64 x i8]
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @use(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  ret void
}

define void @resumes() personality ptr @personality {
  invoke void @use(ptr null) to label %done unwind label %clean
done:
  ret void
clean:
  %thrown = landingpad { ptr, i32 } cleanup
  call void @use(ptr null)
  resume { ptr, i32 } %thrown
}

define i32 @compares(ptr %a, ptr %b) {
  %order = call i32 @bcmp(ptr %a, ptr %b, i64 8)
  ret i32 %order
}

define i64 @costly(i64 %a, i64 %b) {
  %x = add i64 %a, 81985529216486895
  %y = and i64 %b, 81985529216486896
  %z = mul i64 %x, %y
  ret i64 %z
}

define double @false_dependence(i64 %a) {
  %x = sitofp i64 %a to double
  ret double %x
}

define void @one_input(ptr %from, ptr %to) {
  %x = load <2 x i64>, ptr %from
  store <2 x i64> %x, ptr %to
  ret void
}

define <4 x i32> @two_inputs(ptr %p, ptr %q, <4 x i32> %c) {
  %a = load volatile <4 x i32>, ptr %p
  %b = load volatile <4 x i32>, ptr %q
  %x = xor <4 x i32> %a, %b
  %y = and <4 x i32> %x, splat (i32 77)
  ret <4 x i32> %y
}

define <4 x float> @complex_sum(<4 x float> %a, <4 x float> %b) {
  %ar = shufflevector <4 x float> %a, <4 x float> poison, <2 x i32> <i32 0, i32 2>
  %ai = shufflevector <4 x float> %a, <4 x float> poison, <2 x i32> <i32 1, i32 3>
  %br = shufflevector <4 x float> %b, <4 x float> poison, <2 x i32> <i32 0, i32 2>
  %bi = shufflevector <4 x float> %b, <4 x float> poison, <2 x i32> <i32 1, i32 3>
  %r = fsub fast <2 x float> %br, %ai
  %i = fadd fast <2 x float> %bi, %ar
  %sum = shufflevector <2 x float> %r, <2 x float> %i, <4 x i32> <i32 0, i32 2, i32 1, i32 3>
  ret <4 x float> %sum
}

declare double @sqrt(double)

define double @root(double %x) {
  %y = call double @sqrt(double %x)
  ret double %y
}

define i1 @equal_pairs(ptr dereferenceable(8) %a, ptr dereferenceable(8) %b) nofree nosync {
entry:
  %a0 = load i32, ptr %a
  %b0 = load i32, ptr %b
  %first = icmp eq i32 %a0, %b0
  br i1 %first, label %next, label %done
next:
  %pa = getelementptr inbounds i8, ptr %a, i64 4
  %pb = getelementptr inbounds i8, ptr %b, i64 4
  %a1 = load i32, ptr %pa
  %b1 = load i32, ptr %pb
  %second = icmp eq i32 %a1, %b1
  br label %done
done:
  %both = phi i1 [ false, %entry ], [ %second, %next ]
  ret i1 %both
}

; These two take a vector, and make none.
define i32 @reduces(<4 x i32> %v) {
  %sum = call i32 @llvm.vector.reduce.mul(<4 x i32> %v)
  ret i32 %sum
}

define void @masks(<2 x i64> %v, ptr %to, <2 x i1> %which) {
  call void @llvm.masked.store(<2 x i64> %v, ptr align 8 %to, <2 x i1> %which)
  ret void
}
