; Remainder plus divisor wraps, even with both operands positive.
define i32 @f(i32 %a, i32 %b) {
  %r = srem i32 %a, %b
  %lifted = add i32 %r, %b
  %m = srem i32 %lifted, %b
  ret i32 %m
}

; Rewritten from https://github.com/KhronosGroup/SPIRV-Tools/issues/5499
; RUN 1: check %s --op floormod --type i32
; SHOWS: REFUTED
