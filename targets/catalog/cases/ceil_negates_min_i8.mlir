// Negating the smallest dividend wraps, so the quotient has the wrong sign.
func.func @f(%a: i8, %b: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %minus = arith.constant -1 : i8
  %bpos = arith.cmpi sgt, %b, %zero : i8
  %nudge = arith.select %bpos, %minus, %one : i8
  %inner = arith.addi %a, %nudge : i8
  %below = arith.divsi %inner, %b : i8
  %up = arith.addi %below, %one : i8
  %nega = arith.subi %zero, %a : i8
  %negq = arith.divsi %nega, %b : i8
  %down = arith.subi %zero, %negq : i8
  %signs = arith.xori %a, %b : i8
  %same = arith.cmpi sge, %signs, %zero : i8
  %nonzero = arith.cmpi ne, %a, %zero : i8
  %positive = arith.andi %same, %nonzero : i1
  %out = arith.select %positive, %up, %down : i8
  return %out : i8
}

// Rewritten from https://github.com/llvm/llvm-project/pull/133774
// RUN 1: check %s --op ceildiv --type i8
// SHOWS: REFUTED
