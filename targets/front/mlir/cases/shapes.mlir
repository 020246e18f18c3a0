// RUN 1: check %s --fn short_result --type u32
// SHOWS: n = 1025
// RUN 1: check %s --fn slices_result --type u32
// RUN 1: check %s --fn ignores_length --type u32 --bind b=arg1
#same = affine_map<(i) -> (i)>

func.func @short_result(%a: tensor<?xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {
  %zero = arith.constant 0 : index
  %most = arith.constant 1024 : index
  %n = tensor.dim %a, %zero : tensor<?xi32>
  %length = arith.minui %n, %most : index
  %e = tensor.empty(%length) : tensor<?xi32>
  %r = linalg.generic {indexing_maps = [#same, #same, #same], iterator_types = ["parallel"]}
      ins(%a, %b : tensor<?xi32>, tensor<?xi32>) outs(%e : tensor<?xi32>) {
  ^bb0(%x: i32, %y: i32, %o: i32):
    %m = arith.remui %x, %y : i32
    linalg.yield %m : i32
  } -> tensor<?xi32>
  return %r : tensor<?xi32>
}

func.func @slices_result(%a: tensor<?xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {
  %zero = arith.constant 0 : index
  %most = arith.constant 1024 : index
  %n = tensor.dim %a, %zero : tensor<?xi32>
  %length = arith.minui %n, %most : index
  %x = tensor.extract_slice %a[0] [%length] [1] : tensor<?xi32> to tensor<?xi32>
  %y = tensor.extract_slice %b[0] [%length] [1] : tensor<?xi32> to tensor<?xi32>
  %e = tensor.empty(%length) : tensor<?xi32>
  %r = linalg.map { arith.remui } ins(%x, %y : tensor<?xi32>, tensor<?xi32>) outs(%e : tensor<?xi32>)
  return %r : tensor<?xi32>
}

func.func @ignores_length(%a: memref<?xi32>, %d: i32, %r: memref<?xi32>) {
  affine.for %i = 0 to 1024 {
    %x = memref.load %a[%i] : memref<?xi32>
    %m = arith.remui %x, %d : i32
    memref.store %m, %r[%i] : memref<?xi32>
  }
  return
}
