func.func @f(%a: index, %b: index) -> index {
  %r = affine.apply affine_map<(d)[s] -> (d mod s)>(%a)[%b]
  return %r : index
}
// RUN 1: check %s --op truncmod --assume 'a >= 0'
// SHOWS: a negative divisor
// RUN 0: check %s --assume 'b > 0'
// SHOWS: `index` has 64 bits
