uint reference(uint a, uint b) { return a % b; }
uint remain(uint a, uint b) { return a & (b - 1u); }
// RUN 1: check %s --fn remain
// RUN 2: check %s
// SHOWS: remain: u32

uint a(uint x, uint y) { return x % y; }
// RUN 0: check %s --fn a

// The user's own, not GLSL's.
uint mod(uint x, uint y) { return x % y; }
// RUN 0: check %s --fn mod
uint calls_own(uint x, uint y);
uint clamp(uint x, uint y) { return y + 1u; }
uint calls_own(uint x, uint y) { return x % clamp(y, y); }
// RUN 1: check %s --fn calls_own

uint overloaded(uint x, uint y) { return x % y; }
int overloaded(int x, int y) { return x; }
// RUN 0: check %s --fn overloaded --type u32
// RUN 1: check %s --fn overloaded --type i32 --assume 'a >= 0 and b > 0'

uint in_place(inout uint x, inout uint y) { return x %= y; }
// RUN 0: check %s --fn in_place --divisor 7

// A macro does not stand in for the function that was named, or change the code around it.
uint hidden(uint x, uint y) { return x; }
#define hidden reference
// RUN 1: check %s --fn hidden
#define b 7u
#define i 0
#define uint int
// RUN 0: check %s --fn reference
// SHOWS: PROVED
layout(std140) buffer;
