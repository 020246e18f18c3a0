// A row can be lowered only while its index is seen to be constant.
func.func @f(%a: i32, %b: i32) -> i32 {
  %rows = vector.broadcast %a : i32 to vector<2x2xi32>
  %row = arith.constant 1 : index
  %x = vector.extract %rows[%row, 0] : i32 from vector<2x2xi32>
  %r = arith.remui %x, %b : i32
  return %r : i32
}
// RUN 0: check %s --type u32
// SHOWS: PROVED
