// The workgroup's size and GROUP have one id, so a value for either is given to both.
// RUN 0: check %s --constant GROUP=32
// SHOWS: spec_0 = 32
// RUN 1: check %s
// RUN 2: check %s --constant GROUP=32,spec_0=16
// SHOWS: two values
#version 450
layout(local_size_x = 64, local_size_x_id = 0) in;
layout(constant_id = 0) const uint GROUP = 16;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) writeonly buffer R { uint r[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  r[i] = a[i] % b[i] + GROUP - gl_WorkGroupSize.x;
}
