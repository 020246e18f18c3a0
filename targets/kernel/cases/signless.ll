; A count has the sign with which the code reads it.
; RUN 1: check %s --fn zero_extends --type u32
; SHOWS: at element 40001
; RUN 0: check %s --fn sign_extends --type u32
; SHOWS: n read as i16
; RUN 1: check %s --fn zero_extends --type u32 --constant n=50000
; RUN 1: check %s --fn asks_for_much_alignment --type u32
; SHOWS: misaligned

define void @zero_extends(ptr %a, ptr %b, ptr %out, i16 %n) {
  %count = zext i16 %n to i64
  call void @wrong_when_long(ptr %a, ptr %b, ptr %out, i64 %count)
  ret void
}

define void @sign_extends(ptr %a, ptr %b, ptr %out, i16 %n) {
  %count = sext i16 %n to i64
  call void @wrong_when_long(ptr %a, ptr %b, ptr %out, i64 %count)
  ret void
}

define internal void @wrong_when_long(ptr %a, ptr %b, ptr %out, i64 %count) {
entry:
  br label %head
head:
  %i = phi i64 [0, %entry], [%next, %body]
  %inside = icmp slt i64 %i, %count
  br i1 %inside, label %body, label %done
body:
  %pa = getelementptr i32, ptr %a, i64 %i
  %pb = getelementptr i32, ptr %b, i64 %i
  %po = getelementptr i32, ptr %out, i64 %i
  %x = load i32, ptr %pa
  %y = load i32, ptr %pb
  %r = urem i32 %x, %y
  %is_odd_one = icmp eq i64 %i, 40001
  %value = select i1 %is_odd_one, i32 0, i32 %r
  store i32 %value, ptr %po
  %next = add i64 %i, 1
  br label %head
done:
  ret void
}

define void @asks_for_much_alignment(ptr %a, ptr %b, ptr %out) {
  %x = load i32, ptr %a, align 65536
  %y = load i32, ptr %b
  %r = urem i32 %x, %y
  store i32 %r, ptr %out
  ret void
}
