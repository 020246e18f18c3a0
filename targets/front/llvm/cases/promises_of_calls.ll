; Promises about the pointers that a call passes.

define internal ptr @same(ptr %p) {
  ret ptr %p
}
define i32 @kept(i32 %a, i32 %b) {
  %x = alloca i32
  %p = call ptr @same(ptr nocapture %x)
  %r = urem i32 %a, %b
  ret i32 %r
}
; RUN 0: check %s --fn kept --type u32 --time 300ms
; SHOWS: promises not to keep a pointer

define internal void @set(ptr %p, i32 %value) {
  store i32 %value, ptr %p, !tbaa !4
  ret void
}
define i32 @scoped(i32 %a, i32 %b) {
  %x = alloca i32
  call void @set(ptr %x, i32 %a), !noalias !2
  %v = load i32, ptr %x, !alias.scope !2
  %r = urem i32 %v, %b
  ret i32 %r
}
; RUN 0: check %s --fn scoped --type u32 --time 300ms
; SHOWS: alias metadata keeps apart

define i32 @two_types(i32 %a, i32 %b) {
  %x = alloca i32
  %y = alloca i64
  store i64 0, ptr %y, !tbaa !6
  call void @set(ptr dereferenceable(4) %x, i32 %a)
  %v = load i32, ptr %x, !tbaa !4
  %r = urem i32 %v, %b
  ret i32 %r
}
; RUN 0: check %s --fn two_types --type u32
; SHOWS: PROVED

define i32 @too_small(i32 %a, i32 %b) {
  %x = alloca i32
  call void @set(ptr dereferenceable(64) %x, i32 %a)
  %r = urem i32 %a, %b
  ret i32 %r
}
; RUN 1: check %s --fn too_small --type u32
; SHOWS: outside an object

define internal void @idle(ptr initializes((0, 4)) %p) {
  ret void
}
define i32 @not_initialised(i32 %a, i32 %b) {
  %x = alloca i32
  store i32 %a, ptr %x
  call void @idle(ptr %x)
  %v = load i32, ptr %x
  %r = urem i32 %v, %b
  ret i32 %r
}
; RUN 1: check %s --fn not_initialised --type u32
; SHOWS: uninitialised memory

define i32 @misaligned(i32 %a, i32 %b) {
  %x = alloca i32, align 4
  call void @set(ptr align 64 %x, i32 %a)
  %r = urem i32 %a, %b
  ret i32 %r
}
; RUN 0: check %s --fn misaligned --type u32 --time 300ms
; SHOWS: not aligned or writable as promised

define i32 @steps_back(i32 %a, i32 %b) {
  %x = alloca [2 x i32]
  %second = getelementptr i8, ptr %x, i64 4
  %first = getelementptr nuw i8, ptr %second, i64 -4
  store i32 %a, ptr %first
  %r = urem i32 %a, %b
  ret i32 %r
}
; RUN 1: check %s --fn steps_back --type u32
; SHOWS: unsigned overflow under nuw

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
!3 = !{!"int", !7, i64 0}
!4 = !{!3, !3, i64 0}
!5 = !{!"long", !7, i64 0}
!6 = !{!5, !5, i64 0}
!7 = !{!"root"}
