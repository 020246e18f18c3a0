// The sign correction is right, but remsi itself is undefined for one pair.
func.func @f(%a: i64, %b: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %r = arith.remsi %a, %b : i64
  %aneg = arith.cmpi slt, %a, %zero : i64
  %bneg = arith.cmpi slt, %b, %zero : i64
  %differ = arith.xori %aneg, %bneg : i1
  %inexact = arith.cmpi ne, %r, %zero : i64
  %fix = arith.andi %differ, %inexact : i1
  %lifted = arith.addi %r, %b : i64
  %out = arith.select %fix, %lifted, %r : i64
  return %out : i64
}

// Rewritten from https://github.com/onnx/onnx-mlir/pull/2471
// RUN 1: check %s --op floormod --type i64
// SHOWS: REFUTED
