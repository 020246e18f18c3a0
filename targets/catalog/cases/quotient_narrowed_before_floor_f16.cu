// A quotient just under an integer rounds up to it in half precision.
__device__ _Float16 f(_Float16 a, _Float16 b) {
  _Float16 q = (_Float16)((float)a / (float)b);
  return (_Float16)floorf((float)q);
}

// Rewritten from https://github.com/ml-explore/mlx/pull/4003
// RUN 1: check %s --op floordiv --type f16
// SHOWS: REFUTED
