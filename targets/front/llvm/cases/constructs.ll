define i64 @wide(i64 %a, i64 %b) {
  %x = sext i64 %a to i128
  %y = sext i64 %b to i128
  %r = srem i128 %x, %y
  %sum = add nsw i128 %r, %y
  %m = srem i128 %sum, %y
  %result = trunc i128 %m to i64
  ret i64 %result
}
; RUN 0: check %s --fn wide
; SHOWS: PROVED

define i32 @switches(i32 %a, i32 %b) {
entry:
  switch i32 %b, label %other [ i32 -1, label %done
                                i32 1, label %done
                                i32 8, label %mask ]
mask:
  %low = and i32 %a, 7
  br label %done
other:
  %r = srem i32 %a, %b
  br label %done
done:
  %result = phi i32 [ 0, %entry ], [ 0, %entry ], [ %low, %mask ], [ %r, %other ]
  ret i32 %result
}
; RUN 1: check %s --fn switches --op truncmod
; SHOWS: a = -1, b = 8   Python: -1   got: 7
; RUN 0: check %s --fn switches --op truncmod --assume 'b != 8'

define i32 @vector(i32 %a, i32 %b) {
  %x = insertelement <2 x i32> <i32 1, i32 1>, i32 %a, i32 1
  %y0 = insertelement <2 x i32> poison, i32 %b, i32 0
  %y = shufflevector <2 x i32> %y0, <2 x i32> poison, <2 x i32> zeroinitializer
  %r = urem <2 x i32> %x, %y
  %result = extractelement <2 x i32> %r, i32 1
  ret i32 %result
}
; RUN 0: check %s --fn vector --type u32
; SHOWS: PROVED

define i32 @poison_lane_divides(i32 %a, i32 %b) {
  %x = insertelement <2 x i32> poison, i32 %a, i32 0
  %y = insertelement <2 x i32> poison, i32 %b, i32 0
  %r = urem <2 x i32> %x, %y
  %result = extractelement <2 x i32> %r, i32 0
  ret i32 %result
}
; RUN 1: check %s --fn poison_lane_divides --type u32
; SHOWS: undefined

define i64 @power_of_two_path(i64 %a, i64 %b) {
  %ones = call i64 @llvm.ctpop.i64(i64 %b)
  %single = icmp eq i64 %ones, 1
  br i1 %single, label %shift, label %divide
shift:
  %k = call i64 @llvm.cttz.i64(i64 %b, i1 true)
  %fast = lshr i64 %a, %k
  ret i64 %fast
divide:
  %q = udiv i64 %a, %b
  ret i64 %q
}
; RUN 0: check %s --fn power_of_two_path --op floordiv --type u64
; SHOWS: PROVED

define i64 @mask_path(i64 %a, i64 %b) {
  %mask = add i64 %b, -1
  %rest = and i64 %b, %mask
  %single = icmp eq i64 %rest, 0
  %fast = and i64 %a, %mask
  %slow = urem i64 %a, %b
  %result = select i1 %single, i64 %fast, i64 %slow
  ret i64 %result
}
; RUN 0: check %s --fn mask_path --type u64
; SHOWS: PROVED

define i32 @carries(i32 %a, i32 %b) {
  %bias = sub i32 %b, 1
  %pair = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %a, i32 %bias)
  %sum = extractvalue {i32, i1} %pair, 0
  %carry = extractvalue {i32, i1} %pair, 1
  %below = sub i32 %a, 1
  %top = select i1 %carry, i32 %below, i32 %sum
  %q = udiv i32 %top, %b
  %step = zext i1 %carry to i32
  %result = add i32 %q, %step
  ret i32 %result
}
; RUN 0: check %s --fn carries --op ceildiv --type u32
; SHOWS: PROVED

define i16 @through_float(i16 %a, i16 %b) {
  %x = sitofp i16 %a to float
  %y = sitofp i16 %b to float
  %q = fdiv float %x, %y
  %whole = call float @llvm.floor.f32(float %q)
  %result = fptosi float %whole to i16
  ret i16 %result
}
; RUN 0: check %s --fn through_float --op floordiv --divisor 7,-1 --require complete

declare i32 @toupper(i32)
define i32 @calls_out(i32 %a, i32 %b) {
  %zero = call i32 @toupper(i32 0)
  %r = urem i32 %a, %b
  %result = add i32 %r, %zero
  ret i32 %result
}
; RUN 0: check %s --fn calls_out --type u32 --time 300ms
; SHOWS: TESTED
; SHOWS: because the code calls toupper
