func.func @floors(%a: i64, %b: i64) -> i64 {
  %q = arith.floordivsi %a, %b : i64
  return %q : i64
}
// RUN 0: check %s --fn floors --op floordiv
// SHOWS: PROVED
// SHOWS: INT_MIN / -1 is undefined

func.func @ceils(%a: i8, %b: i8) -> i8 {
  %q = arith.ceildivsi %a, %b : i8
  return %q : i8
}
// RUN 0: check %s --fn ceils --op ceildiv
// RUN 0: check %s --fn ceils --op ceildiv --divisor -3

func.func @affine(%a: index, %b: index) -> index {
  %r = affine.apply affine_map<(d0)[s0] -> (d0 mod s0)>(%a)[%b]
  return %r : index
}
// RUN 0: check %s --fn affine --assume 'b > 0'
// SHOWS: floormod i64

func.func @branches(%a: i32, %b: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %m1 = arith.constant -1 : i32
  %special = arith.cmpi eq, %b, %m1 : i32
  %r = scf.if %special -> i32 {
    scf.yield %c0 : i32
  } else {
    %t = arith.remsi %a, %b : i32
    scf.yield %t : i32
  }
  return %r : i32
}
// RUN 0: check %s --fn branches --op truncmod
// RUN 1: check %s --fn branches
// SHOWS: the result of truncmod, not floormod
