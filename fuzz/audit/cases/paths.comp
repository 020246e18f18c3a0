// That a loop has ended says nothing about the passes through it.
// RUN 1: audit %s -- '-DBODY=uint k = 0; for (; k < n; ++k) x += share(k); x += share(k | 1)'
// RUN 1: audit %s --assume 'src > n' -- '-DBODY=uint k = 0; for (; k < n; ++k) x += 7 / k; x += src[k]'
// RUN 0: audit %s -- '-DBODY=uint k = 1; for (; k < n; ++k) x += share(k); x += share(k | 1)'
// RUN 0: audit %s --assume 'src > 0' -- '-DBODY=for (uint k = 0; k < n; ++k) x += 7 / src[k]'
// RUN 0: audit %s -- '-DBODY=for (uint k = 0; k < n; ++k) if (src[k] != 0) x += 7 / src[k]'
// A call that goes round a loop has not returned yet.
// RUN 0: audit %s --assume 'n > 0' -- '-DBODY=x = 7 / (found(n) | 1)'
// RUN 3: audit %s -- '-DBODY=x = 7 / found(9)'
// RUN 1: audit %s -- '-DBODY=x = 7 / found(n)'
// A value or an index that is undefined may be any.
// RUN 3: audit %s -- '-DBODY=uint t[2] = {1, 1}; uint k; t[k & 1] = 0; x = 7 / t[1]'
// RUN 3: audit %s -- '-DBODY=uint k; x = 7 / (uvec2(1, 0) * (n | 1))[k & 1]'
// RUN 3: audit %s -- '-DBODY=if (n != 0) { mediump uint m = n; x = 7 / m; }'
// SHOWS: mediump
// RUN 0: audit %s --assume '0 < n < 65536' -- '-DBODY=mediump uint m = n; x = 7 / m'
// RUN 0: audit %s -- '-DBODY=for (mediump uint k = 1; k < 9; ++k) x += 7 / k'
// RUN 3: audit %s -- '-DBODY=for (mediump uint k = 1; k < n; ++k) x += 7 / k'
// RUN 0: audit %s -- '-DBODY=mediump float f = float(n); x = uint(f) / 7'
// RUN 3: audit %s --assume '0 < n < 100' -- '-DBODY=x = 7 / uint(float(n) / float(n))'
// RUN 3: audit %s -- '-DBODY=[[max_iterations(2)]] for (uint k = 1; k < n; ++k) x += 7 / k' --target-env vulkan1.2
// SHOWS: MaxIterations
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) writeonly buffer Out { uint dst[]; };
layout(push_constant) uniform Shape { uint n; };

uint share(uint parts) { return 60 / parts; }

uint found(uint count) {
  for (uint k = 0; k < count; ++k) {
    if (k == 3) return 1;
  }
  return 0;
}

void main() {
  uint x = 0;
  BODY;
  dst[gl_GlobalInvocationID.x] = x;
}
