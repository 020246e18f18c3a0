// RUN 0: check %s --fn generic --op truncmod --assume 'b != -1'
// SHOWS: PROVED
// SHOWS: a size of 1024
// RUN 1: check %s --fn generic --op truncmod
// SHOWS: INT_MIN % -1
// SHOWS: arrays.mlir:41
// RUN 0: check %s --fn chain --assume '0 < b < 2**30'
// SHOWS: PROVED
// SHOWS: a size of n
// RUN 1: check %s --fn chain
// RUN 0: check %s --fn rows --type u32
// SHOWS: PROVED
// SHOWS: a size of n0 * n1
// RUN 0: check %s --fn allocates --type u32
// SHOWS: PROVED
// RUN 1: check %s --fn skips_the_first --type u32
// SHOWS: unwritten
// RUN 0: check %s --fn counted --type u32
// SHOWS: PROVED
// RUN 0: check %s --fn lanes --type u16
// SHOWS: PROVED
// RUN 0: check %s --fn masked --type u32
// SHOWS: PROVED
// RUN 0: check %s --fn broadcasts --type u32 --bind b=arg1
// SHOWS: PROVED
// RUN 2: check %s --fn other_shapes
// SHOWS: different shapes
// RUN 2: check %s
// SHOWS: several functions
// RUN 2: check %s --fn generic --type i64
// SHOWS: no function at i64

#same = affine_map<(i) -> (i)>
#one = affine_map<(i) -> ()>

func.func @generic(%a: tensor<1024xi32>, %b: tensor<1024xi32>) -> tensor<1024xi32> {
  %e = tensor.empty() : tensor<1024xi32>
  %r = linalg.generic {indexing_maps = [#same, #same, #same], iterator_types = ["parallel"]}
      ins(%a, %b : tensor<1024xi32>, tensor<1024xi32>) outs(%e : tensor<1024xi32>) {
  ^bb0(%x: i32, %y: i32, %o: i32):
    %m = arith.remsi %x, %y : i32
    linalg.yield %m : i32
  } -> tensor<1024xi32>
  return %r : tensor<1024xi32>
}

func.func @chain(%a: tensor<?xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {
  %m = arith.remsi %a, %b : tensor<?xi32>
  %s = arith.addi %m, %b : tensor<?xi32>
  %r = arith.remsi %s, %b : tensor<?xi32>
  return %r : tensor<?xi32>
}

func.func @rows(%a: tensor<?x?xi32>, %b: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %r = arith.remui %a, %b : tensor<?x?xi32>
  return %r : tensor<?x?xi32>
}

func.func @allocates(%a: memref<?x10xi32>, %b: memref<?x10xi32>) -> memref<?x10xi32> {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?x10xi32>
  %r = memref.alloc(%n) {alignment = 16 : i64} : memref<?x10xi32>
  affine.for %i = 0 to %n {
    affine.for %j = 0 to 10 {
      %x = affine.load %a[%i, %j] : memref<?x10xi32>
      %y = affine.load %b[%i, %j] : memref<?x10xi32>
      %m = arith.remui %x, %y : i32
      affine.store %m, %r[%i, %j] : memref<?x10xi32>
    }
  }
  return %r : memref<?x10xi32>
}

func.func @skips_the_first(%a: memref<100xi32>, %b: memref<100xi32>, %r: memref<100xi32>) {
  affine.for %i = 1 to 100 {
    %x = affine.load %a[%i] : memref<100xi32>
    %y = affine.load %b[%i] : memref<100xi32>
    %m = arith.remui %x, %y : i32
    affine.store %m, %r[%i] : memref<100xi32>
  }
  return
}

func.func @counted(%a: memref<?xi32>, %b: memref<?xi32>, %r: memref<?xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %a[%i] : memref<?xi32>
    %y = memref.load %b[%i] : memref<?xi32>
    %m = arith.remui %x, %y : i32
    memref.store %m, %r[%i] : memref<?xi32>
  }
  return
}

func.func @lanes(%a: vector<2x4xi16>, %b: vector<2x4xi16>) -> vector<2x4xi16> {
  %r = arith.remui %a, %b : vector<2x4xi16>
  return %r : vector<2x4xi16>
}

func.func @masked(%a: memref<?xi32>, %b: memref<?xi32>, %r: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %one = arith.constant 1 : i32
  %n = memref.dim %a, %c0 : memref<?xi32>
  scf.for %i = %c0 to %n step %c4 {
    %x = vector.transfer_read %a[%i], %one : memref<?xi32>, vector<4xi32>
    %y = vector.transfer_read %b[%i], %one : memref<?xi32>, vector<4xi32>
    %m = arith.remui %x, %y : vector<4xi32>
    vector.transfer_write %m, %r[%i] : vector<4xi32>, memref<?xi32>
  }
  return
}

func.func @broadcasts(%a: tensor<64xi32>, %b: tensor<i32>) -> tensor<64xi32> {
  %e = tensor.empty() : tensor<64xi32>
  %r = linalg.generic {indexing_maps = [#same, #one, #same], iterator_types = ["parallel"]}
      ins(%a, %b : tensor<64xi32>, tensor<i32>) outs(%e : tensor<64xi32>) {
  ^bb0(%x: i32, %y: i32, %o: i32):
    %m = arith.remui %x, %y : i32
    linalg.yield %m : i32
  } -> tensor<64xi32>
  return %r : tensor<64xi32>
}

func.func @other_shapes(%a: memref<8xi32>, %b: memref<4xi32>, %r: memref<8xi32>) {
  return
}
