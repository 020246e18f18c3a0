target triple = "bpfel"

define i8 @f(i8 %a, i8 %b) {
  %r = urem i8 %a, %b
  ret i8 %r
}
; RUN 0: check %s --type u8 --time 300ms
; SHOWS: the rules of the target bpfel are not known
