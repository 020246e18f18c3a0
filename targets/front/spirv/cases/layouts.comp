// RUN 0: check %s -- -DA=a[] -DR=r[] '-DBODY=if (i < r.length()) r[i] = a[i] % b[i]'
// SHOWS: a size of the buffers' length
// RUN 0: check %s -- -DA=a[100] -DR=r[100] '-DBODY=if (i < n) r[i] = a[i] % b[i]'
// SHOWS: PROVED
// RUN 1: check %s --size 100 -- -DA=a[100] -DR=r[] '-DBODY=if (i < 101) r[i] = a[i] % b[i]'
// RUN 2: check %s -- -DA=a[] -DR=r[] -DPACKING=std140 '-DBODY=if (i < n) r[i] = a[i] % b[i]'
// SHOWS: padding
// RUN 0: check %s --constant sizes_1=3 -- -DA=a[] -DR=r[] '-DBODY=if (i < n) r[i] = a[i] % b[i] + sizes[min(i, 0u) + 1] - 3'
// SHOWS: PROVED
#version 450
#ifndef PACKING
#define PACKING std430
#endif
layout(local_size_x = 64) in;
layout(binding = 0, PACKING) readonly buffer Dividends { uint A; };
layout(binding = 1) readonly buffer Divisors { uint header; uint b[]; };
layout(binding = 2) buffer Results { uint R; };
layout(push_constant) uniform Constants { uint n; uint sizes[2]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  BODY;
}
