// A huge quotient overflows and takes the remainder with it.
float f(float a, float b) {
  float multiple = floor(a / b) * b;
  return a - multiple;
}

// Rewritten from https://github.com/tinygrad/tinygrad/pull/18041
// RUN 1: check %s --op floormod --type f32
// SHOWS: REFUTED
