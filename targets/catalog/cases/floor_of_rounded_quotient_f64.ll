; The division rounds up to an integer before floor is applied.
define double @f(double %a, double %b) {
  %q = fdiv double %a, %b
  %whole = call double @llvm.floor.f64(double %q)
  ret double %whole
}
declare double @llvm.floor.f64(double)

; Rewritten from https://github.com/pytorch/pytorch/issues/197895
; RUN 1: check %s --op floordiv --type f64
; SHOWS: REFUTED
