define internal void @both(i32 %a, i32 %b, ptr %out) {
  %r = urem i32 %a, %b
  %bad = add nsw i32 %a, 1
  store i32 %r, ptr %out
  %second = getelementptr i32, ptr %out, i64 1
  store i32 %bad, ptr %second
  ret void
}

define i32 @never_loaded(i32 %a, i32 %b) {
  %out = alloca [2 x i32]
  call void @both(i32 %a, i32 %b, ptr %out)
  %r = load i32, ptr %out
  ret i32 %r
}
; RUN 0: check %s --fn never_loaded --type u32
; SHOWS: PROVED

define i32 @loaded(i32 %a, i32 %b) {
  %out = alloca [2 x i32]
  %copy = alloca [2 x i32]
  call void @both(i32 %a, i32 %b, ptr %out)
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %out, i64 8, i1 false)
  %r = load i32, ptr %out
  %second = getelementptr i32, ptr %copy, i64 1
  %bad = load i32, ptr %second
  %none = and i32 %bad, 0
  %result = or i32 %r, %none
  ret i32 %result
}
; RUN 1: check %s --fn loaded --type u32
; SHOWS: a = 2147483647

define i32 @overwritten(i32 %a, i32 %b) {
  %out = alloca [2 x i32]
  call void @both(i32 %a, i32 %b, ptr %out)
  %second = getelementptr i32, ptr %out, i64 1
  store i32 0, ptr %second
  %v = load <2 x i32>, ptr %out, align 4
  %r = call i32 @llvm.vector.reduce.or.v2i32(<2 x i32> %v)
  ret i32 %r
}
; RUN 0: check %s --fn overwritten --type u32
; SHOWS: PROVED

define i32 @loaded_as_defined(i32 %a, i32 %b) {
  %out = alloca [2 x i32]
  call void @both(i32 %a, i32 %b, ptr %out)
  %second = getelementptr i32, ptr %out, i64 1
  %unused = load i32, ptr %second, !noundef !0
  %r = load i32, ptr %out
  ret i32 %r
}
!0 = !{}
; RUN 1: check %s --fn loaded_as_defined --type u32
