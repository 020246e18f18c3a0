// Correct floormod on i64.
func.func @f(%a: i64, %b: i64) -> i64 {
  %one = arith.constant 1 : i64
  %minus = arith.constant -1 : i64
  %isminus = arith.cmpi eq, %b, %minus : i64
  %safe = arith.select %isminus, %one, %b : i64
  %zero = arith.constant 0 : i64
  %r = arith.remsi %a, %safe : i64
  %aneg = arith.cmpi slt, %a, %zero : i64
  %bneg = arith.cmpi slt, %b, %zero : i64
  %differ = arith.xori %aneg, %bneg : i1
  %inexact = arith.cmpi ne, %r, %zero : i64
  %fix = arith.andi %differ, %inexact : i1
  %lifted = arith.addi %r, %b : i64
  %out = arith.select %fix, %lifted, %r : i64
  return %out : i64
}

// RUN 0: check %s --op floormod --type i64
// SHOWS: PROVED
