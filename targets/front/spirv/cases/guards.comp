// RUN 0: check %s -- '-DBODY=if (i < n) r[i] = a[i] % b[i]'
// RUN 0: check %s --constant n=40000 -- '-DBODY=for (; i < n; i += all) r[i] = a[i] % b[i]'
// SHOWS: PROVED
// RUN 1: check %s -- '-DBODY=if (i <= n) r[i] = a[i] % b[i]'
// SHOWS: outside its buffer
// RUN 1: check %s -- '-DBODY=if (i < n - 1) r[i] = a[i] % b[i]'
// RUN 1: check %s -- '-DBODY=if (i < n / 4 * 4) r[i] = a[i] % b[i]'
// RUN 0: check %s --constant n=1000 -- '-DBODY=if (i < n / 4 * 4) r[i] = a[i] % b[i]'
// RUN 1: check %s -- '-DBODY=for (uint k = i; k < n; k += all) r[k] = a[k] % b[i]'
// SHOWS: at element 64 of 65
// RUN 1: check %s -- '-DBODY=for (; i < n; i += 2 * all) r[i] = a[i] % b[i]'
// SHOWS: unwritten
// RUN 0: check %s --constant gl_NumWorkGroups.x=64 -- '-DBODY=for (; i < n; i += 4096) r[i] = a[i] % b[i]'
// RUN 2: check %s --divisor 7 -- '-DBODY=if (i < n) r[i] = a[i] % d'
// SHOWS: --constant d=7
// RUN 0: check %s --divisor 7 --constant d=7 -- '-DBODY=if (i < n) r[i] = a[i] % d'
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) writeonly buffer R { uint r[]; };
layout(push_constant) uniform Constants { uint n, d; };
void main() {
  uint i = gl_GlobalInvocationID.x, all = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
  BODY;
}
