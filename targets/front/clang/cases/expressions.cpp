// RUN 1: check --cxx '((a % b) + b) % b' --type i32
// SHOWS: signed overflow in `(a % b) + b`
// SHOWS: a = 1, b = 2147483647   Python: 1   got: -1
// SHOWS: INT_MIN % -1 in `a % b`
// SHOWS: modcheck emit --op floormod --type i32 --lang cpp

// Narrow operands are promoted, so the same code is right.
// RUN 0: check --cxx '((a % b) + b) % b' --type int8,I16
// SHOWS: 2 proved

// RUN 1: check --cxx '((a % b) + b) % b' --type i32 --assume 'b > 0' -- -fwrapv
// SHOWS: wrong-
// OMITS: undefined

// RUN 0: check --cxx 'b == -1 ? 0 : a % b + (a % b != 0 && (a ^ b) < 0 ? b : 0)' --type i64
// SHOWS: PROVED
// SHOWS: outside the contract: b = 0 is undefined

// RUN 0: check --cxx 'b == 0 ? 0 : b == -1 ? T(-unsigned(a)) : a / b' --op truncdiv --type i32
// SHOWS: b = 0 returns 0
// SHOWS: INT_MIN / -1 returns -2147483648
// RUN 0: check --cxx 'b == 0 ? 0 : b == -1 ? T(-unsigned(a)) : a / b' --op truncdiv --type i32 --exceptional numpy
// RUN 0: check --cxx 'b == 0 ? 7 : a / b' --op truncdiv --type u32 --exceptional no-crash
// RUN 1: check --cxx 'b == 0 ? 7 : a / b' --op truncdiv --type u32 --exceptional numpy
// RUN 1: check --cxx 'a / b' --op truncdiv --type u32 --exceptional no-crash
// SHOWS: division by zero

// A fault on one pair in 2^64, which only the prover finds.
// RUN 1: check --cxx 'a * 2654435761u + b == 77 && b * 40503u == 99 ? 0 : a % b' --type u32
// SHOWS: wrong-value

// RUN 0: check --cxx 'a % b' --type all --assume 'a >= 0 and b > 0'
// SHOWS: 8 proved, 4 unsupported
// RUN 0: check --cxx 'std::fmod(a, b)' --op truncmod --type f32,f64
// SHOWS: 2 proved

// RUN 0: check --cxx 'a / b' --op truncdiv --type i64 --divisor 7,-3,1024
// SHOWS: 3 proved
// RUN 1: check --cxx 'a >> 3' --op truncdiv --type i32 --divisor 8
// SHOWS: a = -1, b = 8   Python: 0   got: -1
// RUN 0: check --cxx '(unsigned long)a * 0xAAAAAAABu >> 33' --op truncdiv --type u32 --divisor 3
// SHOWS: PROVED
// RUN 1: check --cxx '(unsigned long)a * 0x92492493u >> 34' --op truncdiv --type u32 --divisor 7

// RUN 2: check --cxx 'a %% b' --type i32
// SHOWS: expected expression
// RUN 2: check --cxx 'a % b'
// SHOWS: add --type
// RUN 2: check --cxx 'a % b' --type i33
// SHOWS: i32
// RUN 2: check --cxx 'a % b' --type i32 --assume 'b >'
// SHOWS: --assume:1:4
// RUN 2: check --cxx 'a % b' --type u8 --assume 'b > 255'
// SHOWS: nothing to check
// RUN 2: check --cxx 'a % b' --type u8 --divisor 0
// SHOWS: nothing to check
// RUN 2: check --cxx 'a % b' --type u8 --divisor 300
// SHOWS: does not fit u8
// RUN 2: check --cxx 'a % b' --type i32 --allow wrong-value
// SHOWS: cannot be allowed
// RUN 2: check --cxx 'a / b' --type f32 --op ceildiv
// RUN 2: check missing.cpp
// SHOWS: No such file
// RUN 3: check --cxx 'a % b' --type u32 --device no-such-device
