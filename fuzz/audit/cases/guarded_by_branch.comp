// RUN 0: audit %s
// The branch keeps the numerator non-negative and the divisor positive.
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { float src[]; };
layout(binding = 1) writeonly buffer Out { float dst[]; };
layout(push_constant) uniform Shape { int pad; int width; };
void main() {
  int i = int(gl_GlobalInvocationID.x);
  int x = i - pad;
  if (x < 0 || width <= 0) return;
  dst[i] = src[x % width];
}
