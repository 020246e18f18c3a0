define i32 @unchosen_arm(i32 %a, i32 %b) {
  %r = urem i32 %a, %b
  %bad = add nuw i32 %a, -1
  %zero = icmp eq i32 %a, 0
  %fine = add i32 %bad, 1
  %result = select i1 %zero, i32 %fine, i32 %r
  ret i32 %result
}
; RUN 0: check %s --fn unchosen_arm --type u32
; SHOWS: PROVED

define i32 @spreads_through_and(i32 %a, i32 %b) {
  %r = urem i32 %a, %b
  %bad = add nsw i32 %a, 1
  %none = and i32 %bad, 0
  %result = or i32 %r, %none
  ret i32 %result
}
; RUN 1: check %s --fn spreads_through_and --type u32
; SHOWS: a = 2147483647
; SHOWS: poison.ll:14

define i32 @frozen_and_dropped(i32 %a, i32 %b) {
  %r = urem i32 %a, %b
  %bad = add nsw i32 %a, 1
  %any = freeze i32 %bad
  %none = sub i32 %any, %any
  %result = or i32 %r, %none
  ret i32 %result
}
; RUN 0: check %s --fn frozen_and_dropped --type u32
; SHOWS: PROVED

define i32 @frozen_and_used(i32 %a, i32 %b) {
  %bad = add nsw i32 %a, 1
  %any = freeze i32 %bad
  %back = sub i32 %any, 1
  %r = urem i32 %back, %b
  ret i32 %r
}
; RUN 1: check %s --fn frozen_and_used --type u32
; SHOWS: frozen poison

define i64 @exact(i64 %a, i64 %b) {
  %q = udiv exact i64 %a, %b
  ret i64 %q
}
; RUN 1: check %s --fn exact --op truncdiv --type u64
; RUN 0: check %s --fn exact --op truncdiv --type u64 --assume 'a % b == 0'
; SHOWS: PROVED

define i16 @not_disjoint(i16 %a, i16 %b) {
  %r = urem i16 %a, %b
  %result = or disjoint i16 %r, %r
  ret i16 %result
}
; RUN 1: check %s --fn not_disjoint --type u16
; SHOWS: undefined

define i32 @not_negative(i32 %a, i32 %b) {
  %x = zext nneg i32 %a to i64
  %y = zext i32 %b to i64
  %r = urem i64 %x, %y
  %result = trunc nuw i64 %r to i32
  ret i32 %result
}
; RUN 1: check %s --fn not_negative --type u32
; SHOWS: a = 2147483648
; RUN 0: check %s --fn not_negative --type u32 --assume 'a <= INT_MAX'

define i32 @absolute(i32 %a, i32 %b) {
  %size = call i32 @llvm.abs.i32(i32 %b, i1 true)
  %r = srem i32 %a, %size
  ret i32 %r
}
; RUN 1: check %s --fn absolute --op truncmod
; SHOWS: b = -2147483648

define i32 @assumes(i32 %a, i32 %b) {
  %positive = icmp sgt i32 %b, 0
  call void @llvm.assume(i1 %positive)
  %r = srem i32 %a, %b
  ret i32 %r
}
; RUN 1: check %s --fn assumes --op truncmod
; SHOWS: a false assumption
; RUN 0: check %s --fn assumes --op truncmod --assume 'b > 0'

define float @no_nans(float %a, float %b) {
  %r = frem nnan float %a, %b
  ret float %r
}
; RUN 1: check %s --fn no_nans --op truncmod
; SHOWS: undefined

define float @may_be_rewritten(float %a, float %b) {
  %r = frem afn arcp float %a, %b
  ret float %r
}
; RUN 0: check %s --fn may_be_rewritten --op truncmod --engine edges,prove
; SHOWS: does not promise
