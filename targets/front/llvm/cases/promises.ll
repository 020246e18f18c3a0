define i32 @apart(i32 %a, i32 %b) {
  %pair = alloca [2 x i32]
  %second = getelementptr i32, ptr %pair, i64 1
  store i32 %a, ptr %pair, !tbaa !3
  store float 1.0, ptr %second, !tbaa !4
  %x = load i32, ptr %pair, !tbaa !3
  %r = urem i32 %x, %b
  ret i32 %r
}
; RUN 0: check %s --fn apart --type u32
; SHOWS: PROVED

define i32 @punned(i32 %a, i32 %b) {
  %place = alloca i32
  %real = bitcast i32 %a to float
  store float %real, ptr %place, !tbaa !4
  %x = load i32, ptr %place, !tbaa !3
  %r = urem i32 %x, %b
  ret i32 %r
}
; RUN 0: check %s --fn punned --type u32 --time 300ms
; SHOWS: keeps apart two accesses that may overlap

define i32 @scoped(i32 %a, i32 %b) {
  %place = alloca i32
  store i32 %a, ptr %place, !alias.scope !7
  %x = load i32, ptr %place, !noalias !7
  %r = urem i32 %x, %b
  ret i32 %r
}
; RUN 0: check %s --fn scoped --type u32 --time 300ms
; SHOWS: keeps apart two accesses that may overlap

define i32 @invariant(i32 %a, i32 %b) {
  %place = alloca i32
  store i32 %a, ptr %place
  %x = load i32, ptr %place, !invariant.load !{}
  %r = urem i32 %x, %b
  ret i32 %r
}
; RUN 0: check %s --fn invariant --type u32 --time 300ms
; SHOWS: an invariant load

define i32 @unknown(i32 %a, i32 %b) {
  %r = urem i32 %a, %b, !approximate !{}
  ret i32 %r
}
; RUN 0: check %s --fn unknown --type u32 --time 300ms
; SHOWS: the metadata !approximate is not known

define i32 @speculated(i32 %a, i32 %b) speculatable {
  %r = urem i32 %a, %b
  ret i32 %r
}
; RUN 0: check %s --fn speculated --type u32 --time 300ms
; SHOWS: promises not to be undefined

define internal i32 @read(ptr %place) {
  %x = load i32, ptr %place
  ret i32 %x
}
define i32 @at_the_call(i32 %a, i32 %b) {
  %place = alloca i32
  store i32 %a, ptr %place
  %x = call i32 @read(ptr writeonly %place)
  %r = urem i32 %x, %b
  ret i32 %r
}
; RUN 0: check %s --fn at_the_call --type u32 --time 300ms
; SHOWS: read promises not to read memory

define i32 @prologue(i32 %a, i32 %b) prologue i8 144 {
  %r = urem i32 %a, %b
  ret i32 %r
}
; RUN 0: check %s --fn prologue --type u32 --time 300ms
; SHOWS: has machine code of its own

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = distinct !{!5}
!6 = distinct !{!6, !5}
!7 = !{!6}
