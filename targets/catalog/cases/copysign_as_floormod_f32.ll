; The remainder gets the right sign but keeps the wrong magnitude.
define float @f(float %a, float %b) {
  %r = frem float %a, %b
  %m = call float @llvm.copysign.f32(float %r, float %b)
  ret float %m
}
declare float @llvm.copysign.f32(float, float)

; Rewritten from https://github.com/KhronosGroup/SPIRV-LLVM-Translator/pull/296
; RUN 1: check %s --op floormod --type f32
; SHOWS: REFUTED
