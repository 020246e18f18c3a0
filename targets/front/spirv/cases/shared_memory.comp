// RUN 0: check %s --time 300ms -- -DBARRIER=barrier()
// SHOWS: TESTED
// RUN 1: check %s -- -DBARRIER=
// SHOWS: shared memory is used before it is set
// RUN 1: check %s -- '-DBARRIER=if (i < n) barrier()'
// SHOWS: a barrier that only some threads of a block come to
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) writeonly buffer R { uint r[]; };
layout(push_constant) uniform Constants { uint n; };
shared uint tile[gl_WorkGroupSize.x];
void main() {
  uint i = gl_GlobalInvocationID.x, t = gl_LocalInvocationID.x;
  if ((i ^ 31u) < n) tile[t ^ 31u] = b[i ^ 31u];
  BARRIER;
  if (i < n) r[i] = a[i] % tile[t];
}
