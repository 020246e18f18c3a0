// onnx-mlir first lowered Mod to remsi, whose result has the dividend's sign.
func.func @mod(%a: i32, %b: i32) -> i32 {
  %r = arith.remsi %a, %b : i32
  return %r : i32
}
