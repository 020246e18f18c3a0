; An arithmetic shift rounds down, but this division must round toward zero.
define i32 @f(i32 %a, i32 %b) {
entry:
  %ones = call i32 @llvm.ctpop.i32(i32 %b)
  %single = icmp eq i32 %ones, 1
  %positive = icmp sgt i32 %b, 0
  %pow2 = and i1 %single, %positive
  br i1 %pow2, label %shift, label %divide
shift:
  %k = call i32 @llvm.cttz.i32(i32 %b, i1 false)
  %s = ashr i32 %a, %k
  ret i32 %s
divide:
  %q = sdiv i32 %a, %b
  ret i32 %q
}
declare i32 @llvm.ctpop.i32(i32)
declare i32 @llvm.cttz.i32(i32, i1)

; Rewritten from https://github.com/tinygrad/tinygrad/pull/8884
; RUN 1: check %s --op truncdiv --type i32
; SHOWS: REFUTED
