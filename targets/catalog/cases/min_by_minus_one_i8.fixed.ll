; Correct floormod on i8.
define i8 @f(i8 %a, i8 %b) {
  %minus_one = icmp eq i8 %b, -1
  %safe = select i1 %minus_one, i8 1, i8 %b
  %r = srem i8 %a, %safe
  %signs = xor i8 %r, %b
  %differ = icmp slt i8 %signs, 0
  %nonzero = icmp ne i8 %r, 0
  %fix = and i1 %differ, %nonzero
  %lifted = add i8 %r, %b
  %m = select i1 %fix, i8 %lifted, i8 %r
  ret i8 %m
}

; RUN 0: check %s --op floormod --type i8
; SHOWS: PROVED
