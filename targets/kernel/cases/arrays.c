// RUN 0: check %s --fn plain
// SHOWS: PROVED
// RUN 0: check %s --fn pointers
// SHOWS: PROVED
// RUN 0: check %s --fn downwards
// SHOWS: PROVED
// RUN 0: check %s --fn unrolled
// SHOWS: PROVED
// RUN 1: check %s --fn wrong_when_long
// RUN 1: check %s --fn int_counter
// RUN 0: check %s --fn other_order
// SHOWS: PROVED
// RUN 0: check %s --fn by_scalar --bind b=d
// SHOWS: PROVED
// RUN 0: check %s --fn fixed_length
// SHOWS: PROVED
// SHOWS: a size of 1000
// RUN 0: check %s --fn nested
// SHOWS: PROVED
// RUN 0: check %s --fn restricted
// SHOWS: PROVED
// RUN 0: check %s --fn reads_before_setting --time 1s
// SHOWS: may use memory that was never set
#include <stddef.h>
#define ARRAYS(name) void name(const unsigned* a, const unsigned* b, unsigned* out, size_t n)

ARRAYS(plain) {
  for (size_t i = 0; i < n; ++i) out[i] = a[i] % b[i];
}
ARRAYS(pointers) {
  for (const unsigned* end = a + n; a != end;) *out++ = *a++ % *b++;
}
ARRAYS(downwards) {
  while (n--) out[n] = a[n] % b[n];
}
ARRAYS(unrolled) {
  size_t i = 0;
  for (; i + 4 <= n; i += 4)
    for (int k = 0; k < 4; ++k) out[i + k] = a[i + k] % b[i + k];
  for (; i < n; ++i) out[i] = a[i] % b[i];
}
ARRAYS(wrong_when_long) {
  for (size_t i = 0; i < n; ++i) out[i] = i == 50000 ? 0 : a[i] % b[i];
}
ARRAYS(int_counter) {
  for (unsigned short i = 0; i < (unsigned short)n; ++i) out[i] = a[i] % b[i];
}
void other_order(int n, unsigned* out, const unsigned* a, const unsigned* b) {
  for (int i = 0; i < n; ++i) out[i] = a[i] % b[i];
}
void by_scalar(const unsigned* a, unsigned d, unsigned* out, size_t n) {
  for (size_t i = 0; i < n; ++i) out[i] = a[i] % d;
}
void fixed_length(unsigned* out, const unsigned* a, const unsigned* b) {
  for (int i = 0; i < 1000; ++i) out[i] = a[i] % b[i];
}
void nested(unsigned* out, const unsigned* a, const unsigned* b) {
  for (int row = 0; row < 100; ++row)
    for (int i = 0; i < 70; ++i) out[row * 70 + i] = a[row * 70 + i] % b[row * 70 + i];
}

void reads_before_setting(const unsigned* a, const unsigned* b, unsigned* out, size_t n) {
  unsigned seen[2];
  for (size_t i = 0; i < n; ++i) {
    const unsigned r = a[i] % b[i];
    if (n == 12345678 && seen[i & 1] == r) {
      out[i] = seen[i & 1];
    } else {
      out[i] = r;
    }
    seen[i & 1] = r;
  }
}

void restricted(const unsigned* restrict a, const unsigned* restrict b, unsigned* restrict out, size_t n) {
  for (size_t i = 0; i < n; ++i) out[i] = a[i] % b[i];
}
