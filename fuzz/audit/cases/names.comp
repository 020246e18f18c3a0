// RUN 1: audit %s -- '-DBODY=if (i < items.data.length()) x = i % buckets.data.length()'
// SHOWS: buckets.data.length = 0
// SHOWS: items.data.length = 1
// RUN 0: audit %s --assume 'buckets.data.length > 0' -- '-DBODY=x = i % buckets.data.length()'
// RUN 1: audit %s --assume 'items.data.length > 0' -- '-DBODY=x = i % buckets.data.length()'
// RUN 2: audit %s --assume 'data.length > 0' -- '-DBODY=x = i % buckets.data.length()'
// RUN 0: audit %s --assume 'items.data.key > 0' -- '-DBODY=x = i % items.data[i].key'
// RUN 0: audit %s --assume 'data.key > 0' -- '-DBODY=x = i % items.data[i].key'
// RUN 1: audit %s --assume 'rows > 0' -- '-DBODY=x = i % p.rows + i % rows'
// SHOWS: unless --assume 'p.rows > 0'
// RUN 0: audit %s --assume 'rows > 0 and p.rows > 0' -- '-DBODY=x = i % p.rows + i % rows'
// RUN 0: audit %s --assume 'p.cols > 0' -- '-DBODY=x = i % p.cols'
// RUN 0: audit %s --assume 'cols > 0' -- '-DBODY=x = i % p.cols'
// RUN 0: audit %s --assume 'spec_2 > 1' -- '-DBODY=x = i % (GROUP - 1)'
// RUN 2: audit %s --assume 'dims > 0' -- '-DBODY=x = i % u.dims'
// RUN 1: audit %s --assume 'p.dims > 0' -- '-DBODY=x = i % u.dims + i % p.dims[1]'
// SHOWS: u.dims = 0
// RUN 0: audit %s --assume 'dims_0 > 0 and dims_1 > 0' -- '-DBODY=x = i % p.dims[i & 1]'
// RUN 2: audit %s --assume 'taps_1 > 0' -- '-DBODY=x = i % p.taps_1'
// RUN 0: audit %s --assume 'data.key < buckets.data' -- '-DBODY=x = 7 / (buckets.data[i] - items.data[i].key)'
// RUN 1: audit %s --assume 'data.key <= buckets.data' -- '-DBODY=x = 7 / (buckets.data[i] - items.data[i].key)'
// A witness shows every value that it takes.
// RUN 1: audit %s -- '-DBODY=if (pairs[0].x == 5) x = i % (pairs[0].y - 9)'
// SHOWS: pairs[0][0] = 5
// SHOWS: pairs[0][1] = 9
// RUN 1: audit %s -- '-DBODY=for (uint k = 0; k < 9; k += STEP) x += 7 / (k - 6)'
// SHOWS: STEP = 3
// RUN 1: audit %s --assume 'buckets.data == 2' -- '-DBODY=for (uint k = 0; k < 3; ++k) x += buckets.data[k]; x = 7 / (x - 6)'
// SHOWS: buckets.data[others] = 2
// It also keeps to the assumption.
// RUN 3: audit %s --assume 'cols == 1' -- '-DBODY=for (uint k = 0; k < 3; ++k) { x = 7 / (k + 1 + x * 9 - 2); x = p.cols; }'
#version 450
layout(local_size_x_id = 2) in;
layout(constant_id = 0) const uint rows = 1;
layout(constant_id = 2) const uint GROUP = 1;
layout(constant_id = 1) const uint STEP = 3;
struct Item { uint key; uint value; };
layout(binding = 0) readonly buffer Items { Item data[]; } items;
layout(binding = 1) readonly buffer Buckets { uint data[]; } buckets;
layout(binding = 2) readonly buffer Pairs { uvec2 pairs[]; };
layout(binding = 3) writeonly buffer Out { uint dst[]; };
layout(binding = 4) uniform U { uint dims; } u;
layout(push_constant) uniform P { uint rows; uint cols; uint dims[2]; uint taps[2]; uint taps_1; } p;

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint x = 0;
  BODY;
  dst[i] = x;
}
