// Signless operands are widened as if they were unsigned.
func.func @f(%a: i32, %b: i32) -> i32 {
  %x = arith.extui %a : i32 to i64
  %y = arith.extui %b : i32 to i64
  %q = arith.divui %x, %y : i64
  %out = arith.trunci %q : i64 to i32
  return %out : i32
}

// Rewritten from https://github.com/NVIDIA/numba-cuda-mlir/issues/184
// RUN 1: check %s --op floordiv --type i32
// SHOWS: REFUTED
