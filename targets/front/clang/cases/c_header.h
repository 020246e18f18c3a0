#include <stdlib.h>
static inline long euclid_mod(long a, long b) {
  long r = b == -1 ? 0 : a % b;
  return r < 0 ? r + abs(b) : r;
}
// RUN 1: check %s --op euclidmod --assume 'b != INT64_MIN'
// SHOWS: REFUTED  c_header.h:euclid_mod as C 
// SHOWS: PROVED  c_header.h:euclid_mod as C++
// RUN 0: check %s --op euclidmod --assume 'b != INT64_MIN' -- -std=c++17
// RUN 0: check %s --op euclidmod --assume 'b != INT64_MIN' --lang cpp
// RUN 1: check %s --op euclidmod --assume 'b != INT64_MIN' -- -x c
