// floormod as a whole kernel, at the signed type T, whose unsigned twin is U.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#ifndef T
#define T int
#define U uint
#endif
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer Dividends { T a[]; };
layout(binding = 1) readonly buffer Divisors { T b[]; };
layout(binding = 2) writeonly buffer Remainders { T r[]; };
layout(push_constant) uniform Size { uint n; };

U size_of(T x) { return x < T(0) ? U(0) - U(x) : U(x); }

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= n) return;
  U rest = size_of(a[i]) % size_of(b[i]);
  if (rest != U(0) && (a[i] < T(0)) != (b[i] < T(0))) rest = size_of(b[i]) - rest;
  r[i] = T(b[i] < T(0) ? U(0) - rest : rest);
}
