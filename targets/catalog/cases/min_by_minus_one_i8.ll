; IR has no integer promotion, so even the 8-bit remainder can trap.
define i8 @f(i8 %a, i8 %b) {
  %r = srem i8 %a, %b
  %signs = xor i8 %r, %b
  %differ = icmp slt i8 %signs, 0
  %nonzero = icmp ne i8 %r, 0
  %fix = and i1 %differ, %nonzero
  %lifted = add i8 %r, %b
  %m = select i1 %fix, i8 %lifted, i8 %r
  ret i8 %m
}

; Rewritten from https://github.com/numba/numba/issues/10845
; RUN 1: check %s --op floormod --type i8
; SHOWS: REFUTED
