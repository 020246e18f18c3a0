// RUN 0: audit %s
// The same index, moved up by one period.
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { float src[]; };
layout(binding = 1) writeonly buffer Out { float dst[]; };
void main() {
  int i = int(gl_LocalInvocationID.x);
  dst[i] = src[(i + 5) % 7];
}
