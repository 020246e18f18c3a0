module attributes { dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<index, 32>> } {
func.func @f(%a: i64, %b: i64) -> i64 {
  %x = arith.index_cast %a : i64 to index
  %y = arith.index_cast %b : i64 to index
  %r = arith.floordivsi %x, %y : index
  %o = arith.index_cast %r : index to i64
  return %o : i64
}
}
// RUN 1: check %s --op floordiv
// RUN 0: check %s --op floordiv --assume 'abs(a) < 2**31 and abs(b) < 2**31'
