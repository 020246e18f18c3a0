// The truncating remainder stands in for the floored one.
func.func @f(%a: i32, %b: i32) -> i32 {
  %out = arith.remsi %a, %b : i32
  return %out : i32
}

// Rewritten from https://github.com/llvm/torch-mlir/pull/3581
// RUN 1: check %s --op floormod --type i32
// SHOWS: REFUTED
