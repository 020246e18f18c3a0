// RUN 0: check %s
// SHOWS: at most the 1024 of `b`
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer A { uint a[]; };
layout(binding = 1) buffer B { uint b[1024]; };
layout(binding = 2) buffer R { uint r[]; };
layout(push_constant) uniform Size { uint n; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < n) r[i] = a[i] % b[i];
}
