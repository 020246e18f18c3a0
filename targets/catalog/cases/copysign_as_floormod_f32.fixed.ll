; Correct floormod on f32.
define float @f(float %a, float %b) {
  %r = frem float %a, %b
  %rneg = fcmp olt float %r, 0.0
  %bneg = fcmp olt float %b, 0.0
  %differ = xor i1 %rneg, %bneg
  %lifted = fadd float %r, %b
  %nonzero = select i1 %differ, float %lifted, float %r
  %iszero = fcmp oeq float %r, 0.0
  %zero = call float @llvm.copysign.f32(float 0.0, float %b)
  %m = select i1 %iszero, float %zero, float %nonzero
  ret float %m
}
declare float @llvm.copysign.f32(float, float)

; RUN 0: check %s --op floormod --type f32
; SHOWS: PROVED
