// Correct floormod on i32.
func.func @f(%a: i32, %b: i32) -> i32 {
  %one = arith.constant 1 : i32
  %minus = arith.constant -1 : i32
  %isminus = arith.cmpi eq, %b, %minus : i32
  %safe = arith.select %isminus, %one, %b : i32
  %zero = arith.constant 0 : i32
  %r = arith.remsi %a, %safe : i32
  %aneg = arith.cmpi slt, %a, %zero : i32
  %bneg = arith.cmpi slt, %b, %zero : i32
  %differ = arith.xori %aneg, %bneg : i1
  %inexact = arith.cmpi ne, %r, %zero : i32
  %fix = arith.andi %differ, %inexact : i1
  %lifted = arith.addi %r, %b : i32
  %out = arith.select %fix, %lifted, %r : i32
  return %out : i32
}

// RUN 0: check %s --op floormod --type i32
// SHOWS: PROVED
