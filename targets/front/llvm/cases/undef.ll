define i16 @truncated_away(i16 %a, i16 %b) {
  %r = urem i16 %a, %b
  %v = insertelement <2 x i16> undef, i16 %r, i32 0
  %w = bitcast <2 x i16> %v to i32
  %t = trunc i32 %w to i16
  ret i16 %t
}
; RUN 0: check %s --fn truncated_away --type u16
; SHOWS: PROVED

define i16 @masked(i16 %a, i16 %b) {
  %r = urem i16 %a, %b
  %none = and i16 undef, 0
  %result = or i16 %r, %none
  ret i16 %result
}
; RUN 0: check %s --fn masked --type u16
; SHOWS: PROVED

define i16 @partly_masked(i16 %a, i16 %b) {
  %r = urem i16 %a, %b
  %some = and i16 undef, 4
  %result = or i16 %r, %some
  ret i16 %result
}
; RUN 1: check %s --fn partly_masked --type u16

; Each use may see another value.
define i16 @used_twice(i16 %a, i16 %b) {
  %r = urem i16 %a, %b
  %bit = and i16 undef, 1
  %none = sub i16 %bit, %bit
  %result = or i16 %r, %none
  ret i16 %result
}
; RUN 1: check %s --fn used_twice --type u16

; Poison spoils the whole of a value.
define i16 @poison_lane(i16 %a, i16 %b) {
  %r = urem i16 %a, %b
  %v = insertelement <2 x i16> poison, i16 %r, i32 0
  %w = bitcast <2 x i16> %v to i32
  %t = trunc i32 %w to i16
  ret i16 %t
}
; RUN 1: check %s --fn poison_lane --type u16

define i32 @spare_bits(i32 %a, i32 %b) {
  %place = alloca i8
  store i1 false, ptr %place
  %byte = load i8, ptr %place
  %bias = zext i8 %byte to i32
  %r = urem i32 %a, %b
  %sum = add i32 %r, %bias
  ret i32 %sum
}
; RUN 1: check %s --fn spare_bits --type u32
; SHOWS: uninitialised memory
