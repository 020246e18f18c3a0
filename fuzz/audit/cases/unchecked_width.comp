// RUN 1: audit %s
// RUN 0: audit %s --assume 'width > 0'
// Nothing in the shader keeps the divisor positive.
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { float src[]; };
layout(binding = 1) writeonly buffer Out { float dst[]; };
layout(push_constant) uniform Shape { int width; };
void main() {
  int i = int(gl_LocalInvocationID.x);
  dst[i] = src[i % width];
}
