// Correct floormod on f32.
__device__ float f(float a, float b) {
  float r = fmodf(a, b);
  if (r == 0.0f) return copysignf(0.0f, b);
  return (r < 0.0f) == (b < 0.0f) ? r : r + b;
}

// RUN 0: check %s --op floormod --type f32
// SHOWS: PROVED
