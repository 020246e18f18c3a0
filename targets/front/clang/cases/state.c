#include <stdlib.h>

typedef unsigned char u8;

u8 environment(u8 a, u8 b) { return getenv("MODCHECK_FAST_PATH") ? a & b : a % b; }
// RUN 0: check %s --fn environment --time 300ms
// SHOWS: TESTED

u8 counts(u8 a, u8 b) {
  static unsigned long long calls;
  return ++calls >> 40 ? 0 : a % b;
}
// RUN 0: check %s --fn counts --time 300ms
// SHOWS: TESTED

u8 by_processor(u8 a, u8 b) { return __builtin_cpu_supports("sse2") ? a % b : 0; }
// RUN 0: check %s --fn by_processor --time 300ms
// SHOWS: TESTED

static const volatile int kPatched = 0;
u8 patched(u8 a, u8 b) { return kPatched ? 0 : a % b; }
// RUN 0: check %s --fn patched --time 300ms
// SHOWS: TESTED

__attribute__((weak)) const int kDefault = 0;
u8 weak_constant(u8 a, u8 b) { return kDefault ? 0 : a % b; }
// RUN 0: check %s --fn weak_constant --time 300ms
// SHOWS: TESTED

__attribute__((weak)) u8 hook(u8 a, u8 b) { return a % b; }
u8 weak_callee(u8 a, u8 b) { return hook(a, b); }
// RUN 0: check %s --fn weak_callee --time 300ms
// SHOWS: the linker may replace the weak function hook
// RUN 0: check %s --fn hook
// SHOWS: PROVED
