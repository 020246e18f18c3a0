// The fix corrects the sign, but its remsi still traps on INT_MIN % -1.
func.func @mod(%a: i32, %b: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %r = arith.remsi %a, %b : i32
  %signs = arith.xori %a, %b : i32
  %opposite = arith.cmpi slt, %signs, %zero : i32
  %inexact = arith.cmpi ne, %r, %zero : i32
  %adjust = arith.andi %opposite, %inexact : i1
  %moved = arith.addi %r, %b : i32
  %result = arith.select %adjust, %moved, %r : i32
  return %result : i32
}
