target triple = "wasm32-unknown-unknown"
target datalayout = "e-m:e-p:32:32-i64:64-n32:64-S128"

define i64 @plain(i64 %a, i64 %b) {
  %r = urem i64 %a, %b
  ret i64 %r
}
; RUN 0: check %s --fn plain --type u64
; SHOWS: PROVED

define i64 @through_a_pointer(i64 %a, i64 %b) {
  %p = inttoptr i64 %a to ptr
  %x = ptrtoint ptr %p to i64
  %r = urem i64 %x, %b
  ret i64 %r
}
; RUN 2: check %s --fn through_a_pointer --type u64
; SHOWS: data layout
