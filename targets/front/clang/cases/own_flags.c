// modcheck's own flags neither override the user's nor show to the preprocessor.
unsigned optimised(unsigned a, unsigned b) {
#ifdef __OPTIMIZE__
  return a % b;
#endif
  return 0;
}
// RUN 1: check %s --fn optimised
// RUN 1: check %s --fn optimised -- -O2 -O0
// RUN 0: check %s --fn optimised -- -Os

unsigned sanitised(unsigned a, unsigned b) {
#if __has_feature(undefined_behavior_sanitizer)
  return a % b;
#endif
  return 0;
}
// RUN 1: check %s --fn sanitised
// RUN 0: check %s --fn sanitised -- -fsanitize=undefined

int wraps(int a, int b) { return b == -1 ? 0 : (a + 1 - 1) % b; }
// RUN 1: check %s --fn wraps --op truncmod
// RUN 0: check %s --fn wraps --op truncmod -- -fwrapv -c -o unused.o -MD -MF unused.d
// SHOWS: PROVED
// RUN 1: check %s --fn wraps --op truncmod -- -fwrapv -fno-wrapv

// RUN 0: check %s --fn optimised --time 300ms -- -O2 -mllvm -inline-threshold=9
// SHOWS: the effect of the flag `-mllvm -inline-threshold=9` is not known

unsigned long long through_long(unsigned long long a, unsigned long long b) { return (unsigned long)a % b; }
// RUN 0: check %s --fn through_long
// RUN 1: check %s --fn through_long -- -m32
// RUN 1: check %s --fn through_long -- --target=x86_64-pc-windows-msvc
// RUN 2: check %s --fn through_long -- --target=powerpc64-linux-gnu
// SHOWS: big-endian

int through_char(int a, int b) { return (char)(a % b); }
// RUN 0: check %s --fn through_char --op truncmod --divisor 100
// RUN 1: check %s --fn through_char --op truncmod --divisor 100 -- --target=aarch64-linux-gnu
