#include <features.h>

unsigned as_cxx(unsigned a, unsigned b) { return a % b + (sizeof('a') == 1); }
// RUN 0: check %s --fn as_cxx --compiler gcc
// RUN 1: check %s --fn as_cxx --compiler g++
// SHOWS: REFUTED  real_compiler.c:as_cxx as C++

unsigned unoptimised(unsigned a, unsigned b) {
#ifndef __OPTIMIZE__
  if (a == 123456789 && b == 1000) return 0;
#endif
#ifdef WITH_VERSION
  if (!__GNUC_PREREQ(5, 0)) return 0;
#endif
  return a % b;
}
// RUN 1: check %s --fn unoptimised --compiler gcc
// RUN 0: check %s --fn unoptimised --compiler gcc -- -O1
// SHOWS: PROVED
// RUN 0: check %s --fn unoptimised --compiler gcc --time 300ms -- -O1 -DWITH_VERSION
// SHOWS: which has another value under gcc

#define BESIDE "loops.c"
unsigned finds_a_header(unsigned a, unsigned b) {
#if __has_include(BESIDE)
  return a % b;
#endif
}
// RUN 0: check %s --fn finds_a_header --compiler gcc -- -Wp,-U_FORTIFY_SOURCE,-DX --coverage -c real_compiler.c
// SHOWS: PROVED

unsigned as_an_executable(unsigned a, unsigned b) {
#if defined __PIE__ && __LINE__ > 30
  if (a == 123456789 && b == 1000) return 0;
#endif
  return a % b;
}
// RUN 1: check %s --fn as_an_executable --compiler gcc
// RUN 0: check %s --fn as_an_executable --compiler gcc -- -fPIC
// SHOWS: PROVED
// RUN 0: check %s --fn as_an_executable --compiler gcc --time 300ms -- -fPIC -fsingle-precision-constant
// SHOWS: TESTED

#ifdef WITH_BANNER
unsigned by_banner(unsigned a, unsigned b) { return a % b + (__VERSION__[0] < 'A' && a == 123456789); }
#endif
// RUN 0: check %s --fn by_banner --compiler gcc --time 300ms -- -DWITH_BANNER
// SHOWS: uses __VERSION__, which has another value under gcc
