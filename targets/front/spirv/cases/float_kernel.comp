// RUN 1: check %s
// SHOWS: Vulkan's precision rules permit
#version 450
layout(local_size_x = 32, local_size_y = 2) in;
layout(binding = 0) buffer A { vec4 a[]; };
layout(binding = 1) readonly buffer B { vec4 b[]; };
void main() {
  uint i = gl_WorkGroupID.x * 64 + gl_LocalInvocationIndex;
  if (i < a.length()) a[i] = mod(a[i], b[i]);
}
