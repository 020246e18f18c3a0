; Every pair runs clean, and neither a formula nor a run shows the fault.
@zero = constant i8 0

define i8 @writes_a_constant(i8 %a, i8 %b) {
  store i8 0, ptr @zero
  %r = urem i8 %a, %b
  ret i8 %r
}
; RUN 0: check %s --fn writes_a_constant --type u8 --time 300ms
; SHOWS: TESTED

declare i8 @llvm.ushl.sat.i8(i8, i8)
define i8 @shifts_too_far(i8 %a, i8 %b) {
  %zero = call i8 @llvm.ushl.sat.i8(i8 0, i8 %a)
  %sum = or i8 %a, %zero
  %r = urem i8 %sum, %b
  ret i8 %r
}
; RUN 0: check %s --fn shifts_too_far --type u8 --time 300ms
; SHOWS: TESTED
