#pragma once

#include <z3++.h>

namespace modcheck {

// Linear facts about operations that the integer encoding leaves opaque. Each holds over all the
// integers, and is tested on its own.

/// Consequences of `e == d * y`.
z3::expr product_lemma(const z3::expr& d, const z3::expr& y, const z3::expr& e);

/// Consequences of `z == x & y` in two's complement.
z3::expr and_lemma(const z3::expr& x, const z3::expr& y, const z3::expr& z);

/// What `z == x & y` says of x where y is x - 1 or -x and 0 < x < 2^width.
z3::expr lowest_bit_lemma(const z3::expr& x, const z3::expr& y, const z3::expr& z, int width);

/// What `z == x & y` says where y is b - 1, and `r` is C's or Python's remainder of x by b.
z3::expr low_mask_lemma(const z3::expr& y, const z3::expr& z, const z3::expr& b, const z3::expr& r,
                        int width);

/// Consequences of `count` being the number of ones in x, for 0 <= x < 2^width.
z3::expr pop_count_lemma(const z3::expr& x, const z3::expr& count, int width);

/// Consequences of `count` being the number of zeros below x's lowest one, or `width` for x == 0.
z3::expr trailing_zeros_lemma(const z3::expr& x, const z3::expr& count, int width);

/// Defines `count` as the number of zeros above x's highest one.
z3::expr leading_zeros_lemma(const z3::expr& x, const z3::expr& count, int width);

/// For b != 0, the range of C's remainder `r` of a by b.
z3::expr remainder_range(const z3::expr& a, const z3::expr& b, const z3::expr& r);

}  // namespace modcheck
