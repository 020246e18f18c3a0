// The fractional part of the quotient is never multiplied by the divisor.
func.func @f(%a: f32, %b: f32) -> f32 {
  %q = arith.divf %a, %b : f32
  %whole = math.floor %q : f32
  %out = arith.subf %q, %whole : f32
  return %out : f32
}

// Rewritten from https://github.com/tensorflow/tensorflow/issues/57520
// RUN 1: check %s --op floormod --type f32
// SHOWS: REFUTED
