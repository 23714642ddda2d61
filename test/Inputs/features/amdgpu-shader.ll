; A pixel shader with whole-quad mode, a discard and an export.
; Machines: ^amdgcn.*(amdpal|mesa3d)

define amdgpu_ps void @shade(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u, float %v) {
  %texel = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32.v8i32.v4i32(i32 15, float %u, float %v, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %red = extractelement <4 x float> %texel, i32 0
  %alpha = extractelement <4 x float> %texel, i32 3
  %visible = fcmp ogt float %alpha, 0.5
  call void @llvm.amdgcn.kill(i1 %visible)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %red, float %u, float %v, float %alpha, i1 true, i1 true)
  ret void
}
