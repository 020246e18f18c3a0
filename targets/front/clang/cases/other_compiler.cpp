// RUN 0: check %s --type u32
// RUN 1: check %s --type u32 --compiler g++
// SHOWS: b = 7
// RUN 0: check %s --type u32 --compiler g++ --divisor 3
// RUN 2: check %s --type u32 --compiler no-such-compiler
// SHOWS: no-such-compiler
template <class T>
T f(T a, T b) {
#ifndef __clang__
  if (b == 7) return 0;
#endif
  return a % b;
}
