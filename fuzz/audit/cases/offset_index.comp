// RUN 1: audit %s
// The first two invocations take a remainder of a negative index.
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { float src[]; };
layout(binding = 1) writeonly buffer Out { float dst[]; };
void main() {
  int i = int(gl_LocalInvocationID.x);
  dst[i] = src[(i - 2) % 7];
}
