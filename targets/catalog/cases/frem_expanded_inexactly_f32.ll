; Divide, truncate and multiply back; an infinite divisor is handled, a large quotient is not.
define float @f(float %a, float %b) {
  %q = fdiv float %a, %b
  %whole = call float @llvm.trunc.f32(float %q)
  %multiple = fmul float %whole, %b
  %r = fsub float %a, %multiple
  %size = call float @llvm.fabs.f32(float %b)
  %isinf = fcmp oeq float %size, 0x7FF0000000000000
  %out = select i1 %isinf, float %a, float %r
  ret float %out
}
declare float @llvm.trunc.f32(float)
declare float @llvm.fabs.f32(float)

; Rewritten from https://github.com/llvm/llvm-project/pull/147125
; RUN 1: check %s --op truncmod --type f32
; SHOWS: REFUTED
