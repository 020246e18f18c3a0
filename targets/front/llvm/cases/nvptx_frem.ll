target triple = "nvptx64-nvidia-cuda"
define float @trunc_mod(float %a, float %b) {
  %r = frem float %a, %b
  ret float %r
}
; RUN 1: check %s --op truncmod
; SHOWS: no GPU ran it
