define i32 @f(i32 %a, i32 %b) {
  %r = srem i32 %a, %c
  ret i32 %r
}
; RUN 2: check %s
; SHOWS: malformed.ll:2:21
