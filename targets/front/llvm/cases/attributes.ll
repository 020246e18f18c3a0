define float @unsafe(float %a, float %b) "unsafe-fp-math"="true" {
  %r = frem float %a, %b
  ret float %r
}
; RUN 0: check %s --fn unsafe --op truncmod --engine edges,prove
; SHOWS: does not promise

define float @no_nans(float %a, float %b) "no-nans-fp-math"="true" {
  %r = frem float %a, %b
  ret float %r
}
; RUN 1: check %s --fn no_nans --op truncmod

define i8 @unknown(i8 %a, i8 %b) "lower-division"="reciprocal" {
  %r = urem i8 %a, %b
  ret i8 %r
}
; RUN 0: check %s --fn unknown --type u8 --time 300ms
; SHOWS: TESTED
; SHOWS: the attribute "lower-division" is not known

define i32 @lies(i32 returned %a, i32 %b) {
  %r = urem i32 %a, %b
  ret i32 %r
}
; RUN 1: check %s --fn lies --type u32
; SHOWS: the `returned` argument

; A back end turns frem into a call of this.
define double @fmod(double %a, double %b) {
  ret double %a
}
define double @calls_own(double %a, double %b) {
  %r = frem double %a, %b
  ret double %r
}
; RUN 1: check %s --fn calls_own --op truncmod

define internal fastcc i32 @fast(i32 %a, i32 %b) {
  %r = urem i32 %a, %b
  ret i32 %r
}
define i32 @other_convention(i32 %a, i32 %b) {
  %r = call i32 @fast(i32 %a, i32 %b)
  ret i32 %r
}
; RUN 0: check %s --fn other_convention --type u32 --time 300ms
; SHOWS: another calling convention
