// RUN 0: check %s --fn right --time 300ms
// RUN 1: check %s --fn oversteps
// SHOWS: writes outside its result
// RUN 1: check %s --fn skips_the_tail
// SHOWS: leaves an element unwritten
// SHOWS: right at length 8, wrong at 9
// RUN 1: check %s --fn wants_alignment
// SHOWS: past a 64-byte boundary
// RUN 1: check %s --fn overflows
// SHOWS: signed overflow
// SHOWS: a = 1, b = 2147483647
// RUN 1: check %s --fn overflows --compiler g++ --device cpu
#include <cstddef>
#include <cstdint>

void right(const uint8_t* a, const uint8_t* b, uint8_t* out, size_t n) {
  for (size_t i = 0; i < n; ++i) out[i] = a[i] % b[i];
}
void oversteps(const uint8_t* a, const uint8_t* b, uint8_t* out, size_t n) {
  right(a, b, out, n);
  if (n % 16 == 15) out[n] = 0;
}
void skips_the_tail(const uint8_t* a, const uint8_t* b, uint8_t* out, size_t n) {
  right(a, b, out, n < 8 ? n : n / 8 * 8);
}
void wants_alignment(const uint8_t* a, const uint8_t* b, uint8_t* out, size_t n) {
  if ((uintptr_t)a % 16 != 0) __builtin_trap();
  right(a, b, out, n);
}
void overflows(const int* a, const int* b, int* out, int n) {
  for (int i = 0; i < n; ++i) out[i] = b[i] == -1 ? 0 : (a[i] % b[i] + b[i]) % b[i];
}

void overreads(const uint8_t* a, const uint8_t* b, uint8_t* out, size_t n) {
  for (size_t i = 0; i < n; ++i) out[i] = ((const volatile uint8_t*)a)[i + 1] * 0 + a[i] % b[i];
}
// RUN 1: check %s --fn overreads
// SHOWS: a read that is outside its buffer

void clobbers(uint8_t* a, const uint8_t* b, uint8_t* out, size_t n) {
  for (size_t i = 0; i < n; ++i) out[i] = a[i] %= b[i];
}
// RUN 1: check %s --fn clobbers

void takes_one_for_granted(const uint8_t* a, const uint8_t* b, uint8_t* out, size_t n) {
  right(a, b, out, n + (n == 0));
}
// RUN 1: check %s --fn takes_one_for_granted
// SHOWS: when n is 0

void counts_in_16_bits(const uint8_t* a, const uint8_t* b, uint8_t* out, size_t n) {
  for (size_t i = 0; i < n; ++i) out[i] = a[i] % b[uint16_t(i)];
}
// RUN 1: check %s --fn counts_in_16_bits
