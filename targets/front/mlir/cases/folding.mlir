// MLIR's folders would erase each of these faults.

func.func @cancels(%a: i32, %b: i32) -> i32 {
  %four = arith.constant 4 : i32
  %product = arith.muli %a, %four overflow<nsw> : i32
  %q = arith.divsi %product, %four : i32
  return %q : i32
}
// RUN 1: check %s --fn cancels --op floordiv --divisor 1
// SHOWS: signed overflow in `%product

func.func @unused(%a: i32, %b: i32) -> i32 {
  %q = llvm.udiv %b, %a : i32
  %r = arith.remui %a, %b : i32
  return %r : i32
}
// RUN 1: check %s --fn unused --type u32
// SHOWS: division by zero

func.func @constants(%a: i32, %b: i32) -> i32 {
  %most = arith.constant 2147483647 : i32
  %one = arith.constant 1 : i32
  %least = arith.addi %most, %one overflow<nsw> : i32
  %zero = arith.addi %least, %least : i32
  %q = arith.addi %a, %zero : i32
  return %q : i32
}
// RUN 1: check %s --fn constants --op floordiv --divisor 1
// SHOWS: signed overflow in `%least

func.func @lane(%a: i32, %b: i32) -> i32 {
  %r = arith.remui %a, %b : i32
  %all = vector.broadcast %r : i32 to vector<4xi32>
  %i = arith.index_castui %a : i32 to index
  %one = vector.extract %all[%i] : i32 from vector<4xi32>
  return %one : i32
}
// RUN 1: check %s --fn lane --type u32
// SHOWS: a lane index out of range

func.func @steps(%a: i32, %b: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %r = arith.remui %a, %b : i32
  %same = scf.for %i = %zero to %zero step %a iter_args(%x = %r) -> i32 : i32 {
    scf.yield %zero : i32
  }
  return %same : i32
}
// RUN 1: check %s --fn steps --type u32
// RUN 0: check %s --fn steps --type u32 --assume '0 < a < 1000'
// SHOWS: PROVED

func.func @punctuation(%a: i32, %b: i32) -> i32 {
  %q = arith.divui %a, %b {note = "\" : (x) -> y loc(z)"} : i32
  %low, %high = arith.mului_extended %q, %b : i32
  %r = arith.subi %a, %low : i32
  return %r : i32
}
// RUN 0: check %s --fn punctuation --type u32
// SHOWS: PROVED

func.func @index_constants(%a: i32, %b: i32) -> i32 {
  %zero = arith.constant 0 : index
  %q = index.divu %zero, %zero
  %r = arith.remui %a, %b : i32
  return %r : i32
}
// RUN 1: check %s --fn index_constants --type u32
// SHOWS: division by zero

func.func @vector_constants(%a: i32, %b: i32) -> i32 {
  %least = arith.constant dense<-2147483648> : vector<2xi32>
  %zeros = arith.addi %least, %least overflow<nsw> : vector<2xi32>
  %zero = vector.extract %zeros[0] : i32 from vector<2xi32>
  %q = arith.addi %a, %zero : i32
  return %q : i32
}
// RUN 1: check %s --fn vector_constants --op floordiv --divisor 1
// SHOWS: signed overflow in `%zeros

func.func @unused_map(%a: i32, %b: i32) -> i32 {
  %x = arith.index_castui %a : i32 to index
  %m = affine.apply affine_map<()[s0] -> (7 mod s0)>()[%x]
  %r = arith.remui %a, %b : i32
  return %r : i32
}
// RUN 1: check %s --fn unused_map --type u32
// SHOWS: division by zero

func.func @parallel_step(%a: i32, %b: i32) -> i32 {
  %zero = arith.constant 0 : index
  %step = arith.index_castui %a : i32 to index
  scf.parallel (%i) = (%zero) to (%zero) step (%step) {
    scf.reduce
  }
  %r = arith.remui %a, %b : i32
  return %r : i32
}
// RUN 1: check %s --fn parallel_step --type u32
// SHOWS: a false assumption

func.func @float_constants(%a: i32, %b: i32) -> i32 {
  %r = arith.remui %a, %b : i32
  %infinity = arith.constant 0x7F800000 : f32
  %sum = arith.addf %infinity, %infinity fastmath<ninf> : f32
  %same = arith.cmpf oeq, %sum, %infinity : f32
  %result = arith.select %same, %r, %b : i32
  return %result : i32
}
// RUN 1: check %s --fn float_constants --type u32
// SHOWS: under fast-math

func.func @next_row(%a: i32, %b: i32) -> i32 {
  %rows = memref.alloca() : memref<2x2xi32>
  %zero = arith.constant 0 : index
  %two = arith.constant 2 : index
  memref.store %a, %rows[%zero, %two] : memref<2x2xi32>
  %r = arith.remui %a, %b : i32
  return %r : i32
}
// RUN 1: check %s --fn next_row --type u32

// What must stay constant still does.
llvm.mlir.global internal constant @bias() : i32 {
  %zero = llvm.mlir.constant(0 : i32) : i32
  llvm.return %zero : i32
}
func.func @needs_constants(%a: i32, %b: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %place = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %a, %place : i32, !llvm.ptr
  %x = llvm.load %place : !llvm.ptr -> i32
  %r = arith.remui %x, %b : i32
  return %r : i32
}
// RUN 0: check %s --fn needs_constants --type u32
// SHOWS: PROVED
