// The exact multiple of the divisor does not fit in eight significant bits.
func.func @f(%a: bf16, %b: bf16) -> bf16 {
  %zero = arith.constant 0.0 : bf16
  %r = arith.remf %a, %b : bf16
  %rneg = arith.cmpf olt, %r, %zero : bf16
  %bneg = arith.cmpf olt, %b, %zero : bf16
  %differ = arith.xori %rneg, %bneg : i1
  %inexact = arith.cmpf une, %r, %zero : bf16
  %fix = arith.andi %differ, %inexact : i1
  %one = arith.constant 1.0 : bf16
  %multiple = arith.subf %a, %r : bf16
  %q = arith.divf %multiple, %b : bf16
  %less = arith.subf %q, %one : bf16
  %near = arith.select %fix, %less, %q : bf16
  %out = math.roundeven %near : bf16
  return %out : bf16
}

// Rewritten from https://github.com/pytorch/pytorch/pull/193766
// RUN 1: check %s --op floordiv --type bf16
// SHOWS: REFUTED
