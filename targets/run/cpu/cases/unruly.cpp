#include <unistd.h>
#include <xmmintrin.h>

#include <cfenv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

unsigned char prints(unsigned char a, unsigned char b) {
  std::printf("{\"noise\": %d}\n", a);
  std::fputs("noise", stderr);
  return a % b + (std::getchar() == EOF ? 0 : 1);
}
// RUN 0: check %s --fn prints --json
// SHOWS: "verdict": "tested"
// OMITS: noise

unsigned exits(unsigned a, unsigned b) {
  if (a == 5 && b == 2) std::exit(0);
  return a % b;
}
// RUN 1: check %s --fn exits
// SHOWS: a = 5, b = 2

unsigned throws(unsigned a, unsigned b) {
  if (b == 9) throw std::runtime_error("nine");
  return a % b;
}
// RUN 1: check %s --fn throws
// SHOWS: throws an exception
// SHOWS: b = 9

unsigned is_killed(unsigned a, unsigned b) {
  if (a == 3 && b == 4) execl("/bin/true", "true", nullptr);
  return a % b + (a == 100 && b == 7);
}
// The check goes on after its worker is lost.
// RUN 1: check %s --fn is_killed
// SHOWS: a = 3, b = 4
// SHOWS: a = 100, b = 7

unsigned char forks(unsigned char a, unsigned char b) {
  if (a == 1 && b == 1) fork();
  return a % b;
}
// RUN 0: check %s --fn forks
// SHOWS: TESTED

unsigned recurses(unsigned a, unsigned b) {
  volatile char frame[512] = {};
  return a == 4 && b == 4 ? recurses(a, b) + frame[0] : a % b;
}
// RUN 1: check %s --fn recurses
// SHOWS: a = 4, b = 4

double changes_modes(double a, double b) {
  _mm_setcsr(0x1F80);
  const double r = std::fmod(a, b);
  std::fesetround(FE_UPWARD);
  _mm_setcsr(_mm_getcsr() | 0x8040);
  return r;
}
// RUN 0: check %s --fn changes_modes --op truncmod --time 500ms
// SHOWS: TESTED

unsigned has_state(unsigned a, unsigned b) {
  static unsigned calls = 0;
  return a % b + (++calls == 20000);
}
// RUN 1: check %s --fn has_state
// SHOWS: not when run alone

unsigned char leaks(unsigned char a, unsigned char b) {
  *(volatile char*)std::malloc(4096) = 1;
  return a % b;
}
// RUN 0: check %s --fn leaks

unsigned wavers(unsigned a, unsigned b) { return a % b + (std::rand() % 5000 == 0); }
// RUN 1: check %s --fn wavers --json
// SHOWS: "verdict": "refuted"
