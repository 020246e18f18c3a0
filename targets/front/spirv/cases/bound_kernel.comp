// The divisors come first, and a loop strides over the dispatch.
// RUN 1: check %s
// RUN 0: check %s --bind a=dividends,b=0
// SHOWS: PROVED
// SHOWS: a size of count
// RUN 0: check %s --bind a=1.3 --constant count=1001 --device all
// SHOWS: a size of count with count = 1001
// RUN 1: check %s --bind a=1.3 --constant BIAS=1
// SHOWS: wrong-value
// OMITS: the device is wrong
// RUN 2: check %s --constant width=1
// SHOWS: has no constant 'width'
// RUN 2: check %s --bind a=7
// SHOWS: 1.3  u32 dividends[], read
#version 450
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint BIAS = 0;
layout(binding = 0) readonly buffer B { uint divisors[]; };
layout(set = 1, binding = 3) readonly buffer A { uint dividends[]; };
layout(binding = 2) buffer Out { uint results[]; };
layout(binding = 5) uniform Size { int count; };
void main() {
  for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
    if (divisors[i] == 1) {
      results[i] = 0;
    } else {
      results[i] = dividends[i] % divisors[i] + BIAS;
    }
  }
}
