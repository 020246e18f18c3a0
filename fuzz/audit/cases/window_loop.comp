// RUN 1: audit %s
// The window starts one to the left of the invocation.
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { float src[]; };
layout(binding = 1) writeonly buffer Out { float dst[]; };
void main() {
  int i = int(gl_LocalInvocationID.x);
  float sum = 0.0;
  for (int k = -1; k <= 1; ++k) sum += src[(i + k) % 24];
  dst[i] = sum;
}
