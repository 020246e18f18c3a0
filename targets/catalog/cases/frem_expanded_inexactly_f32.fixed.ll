; Correct truncmod on f32.
define float @f(float %a, float %b) {
  %r = frem float %a, %b
  ret float %r
}

; RUN 0: check %s --op truncmod --type f32
; SHOWS: PROVED
