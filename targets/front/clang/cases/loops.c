#include <stdint.h>

uint8_t restoring(uint8_t a, uint8_t b) {
  unsigned r = 0;
  for (int i = 7; i >= 0; --i) {
    r = r << 1 | (a >> i & 1);
    if (r >= b) r -= b;
  }
  return r;
}
// RUN 0: check %s --fn restoring
// SHOWS: PROVED

uint16_t subtracting(uint16_t a, uint16_t b) {
  while (a >= b) a -= b;
  return a;
}
// RUN 0: check %s --fn subtracting --time 1s
// SHOWS: TESTED
// SHOWS: a loop with no small constant bound
// SHOWS: b = 0 does not return
// RUN 3: check %s --fn subtracting --time 1s --require complete
// RUN 3: check %s --fn subtracting --time 1s --device none
// SHOWS: undefined behaviour would go unseen
// RUN 0: check %s --fn subtracting --divisor 7
// SHOWS: EXHAUSTED

uint32_t endless(uint32_t a, uint32_t b) {
  while (a == 7 && b == 3) {
  }
  return a % b;
}
// RUN 1: check %s --fn endless
// SHOWS: hang
// SHOWS: a = 7, b = 3
