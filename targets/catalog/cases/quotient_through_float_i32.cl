// An integer modulus worked out in single precision.
int f(int a, int b) {
  float x = (float)a, y = (float)b;
  float multiple = floor(x / y) * y;
  return (int)(x - multiple);
}

// Rewritten from https://github.com/openvinotoolkit/openvino/issues/35829
// RUN 1: check %s --op floormod --type i32
// SHOWS: REFUTED
