// Correct ceildiv on i8.
func.func @f(%a: i8, %b: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %q = arith.divsi %a, %b : i8
  %back = arith.muli %q, %b : i8
  %inexact = arith.cmpi ne, %back, %a : i8
  %signs = arith.xori %a, %b : i8
  %side = arith.cmpi sge, %signs, %zero : i8
  %fix = arith.andi %inexact, %side : i1
  %step = arith.extui %fix : i1 to i8
  %out = arith.addi %q, %step : i8
  return %out : i8
}

// RUN 0: check %s --op ceildiv --type i8
// SHOWS: PROVED
