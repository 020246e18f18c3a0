// RUN 0: audit %s
// The counter starts at zero and cannot wrap before the loop ends.
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { float src[]; };
layout(binding = 1) writeonly buffer Out { float dst[]; };
layout(push_constant) uniform Shape { int count; };
void main() {
  float sum = 0.0;
  for (int k = 0; k < count; ++k) sum += src[k % 24];
  dst[gl_GlobalInvocationID.x] = sum;
}
