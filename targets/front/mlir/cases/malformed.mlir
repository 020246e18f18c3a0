func.func @f(%a: i32, %b: i32) -> i32 {
  %r = arith.remsi %a, %b : i64
  return %r : i32
}
// RUN 2: check %s
// SHOWS: malformed.mlir:2:20
