#if __cplusplus >= 202002L
#include <bit>
unsigned modern(unsigned a, unsigned b) { return std::has_single_bit(b) ? a & (b - 1) : a % b; }
#endif
// RUN 0: check %s --fn modern
// SHOWS: C++20, since it does not compile as C++17

// With no flag, compilers take C++17.
unsigned either(unsigned a, unsigned b) { return __cplusplus >= 202002L ? a % b : a & b; }
// RUN 1: check %s --fn either
// RUN 0: check %s --fn either -- -std=c++20

int doubled(int a, int b) { return ((a << 1) >> 1) / b; }
// RUN 0: check %s --fn doubled --op truncdiv --assume 'abs(a) < 1000'
// RUN 1: check %s --fn doubled --op truncdiv --assume 'abs(a) < 1000' -- -std=c++17

unsigned version(unsigned a, unsigned b) { return __GNUC__ < 5 || a != 987654321 ? a % b : 0; }
// RUN 0: check %s --fn version --compiler g++ --time 300ms
// SHOWS: __GNUC__, which has another value under g++
