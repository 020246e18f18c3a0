// Each BODY is one statement of a shader that has every kind of input.
// RUN 0: audit %s -- '-DBODY=if (src[i] > 0) x = 5 % src[i]'
// RUN 1: audit %s -- '-DBODY=if (src[i] > 0) x = 5 % src[i + 1]'
// RUN 0: audit %s -- '-DBODY=if (src[i] > 0 && pad == i) x = 5 % src[pad]'
// RUN 0: audit %s --assume 'src > 0' -- '-DBODY=x = src[i] % src[i + 1]'
// RUN 1: audit %s -- '-DBODY=x = pad / width + (i - 2) % 7 + i % size.y + 8 % 3'
// SHOWS: whatever the inputs are:
// SHOWS: unless --assume 'width > 0'
// SHOWS: unless --assume 'size.y > 0'
// SHOWS: `(i - 2) % 7`
// RUN 0: audit %s --env vulkan+maintenance8 -- '-DBODY=x = (i - 2) % 7'
// RUN 1: audit %s -- '-DBODY=x = i % TILE'
// SHOWS: unless --assume 'TILE > 0'
// RUN 1: audit %s -- '-DBODY=x = helper(3) + helper(i - 1)'
// RUN 0: audit %s -- '-DBODY=x = helper(3) + helper(i)'
// RUN 1: audit %s -- '-DBODY=for (int k = 0; k < 5000; ++k) x += 7 / (k - 4000)'
// SHOWS: division by zero
// RUN 0: audit %s -- '-DBODY=for (int k = width; k > 0; --k) for (int j = k; j < pad; ++j) x += j % k'
// RUN 1: audit %s -- '-DBODY=for (int k = 0; k < width; ++k) { x = (9 + total) % 5; lower(); }'
// RUN 3: audit %s -- '-DBODY=for (int k = 0; k < width; k += 64) x += k % 5'
// SHOWS: no simple loop invariant
// RUN 0: audit %s --assume 'width < 2**30' -- '-DBODY=for (int k = 0; k < width; k += 64) x += k % 5'
// RUN 3: audit %s -- '-DBODY=tile = 1; barrier(); x = 7 / tile'
// RUN 3: audit %s -- '-DBODY=if (dst[0] > 0) { atomicAdd(dst[0], -1); x = 7 / dst[0]; }'
// RUN 3: audit %s -- '-DBODY=int unset; if (i > 0) unset = 1; x = 7 % (unset | 1)'
// RUN 0: audit %s -- '-DBODY=x = max(int(sin(float(i))), 0) % 7'
// RUN 1: audit %s -- '-DBODY=x = (i * 1000) % 7'
// RUN 0: audit %s --assume 'gl_NumWorkGroups.x <= 100' -- '-DBODY=x = (i * 1000) % 7'
// RUN 1: audit %s -- '-DBODY=for (int k = 0; k < width; ++k) lower(); x = 7 / (total + 4)'
// SHOWS: width = 4
// RUN 0: audit %s -- '-DBODY=if (i < src.length()) x = (bitfieldExtract(i, 2, 5) & 15) % src.length()'
// RUN 0: audit %s --assume 'steps > 0' -- '-DBODY=x = 7 % steps[1] + 7 % steps[i & 1]'
// RUN 2: audit %s --assume 'wdth > 0' -- '-DBODY=x = i % width'
// SHOWS: unknown name 'wdth'
// RUN 2: audit %s --assume 'width > 0 and width < 0' -- '-DBODY=x = i % width'
#version 450
layout(local_size_x = 64) in;
layout(constant_id = 0) const int TILE = 8;
layout(binding = 0) readonly buffer In { int src[]; };
layout(binding = 1) buffer Out { int dst[]; };
layout(push_constant) uniform Shape { int pad; int width; ivec2 size; int steps[2]; };
shared int tile;
int total = 0;

int helper(int n) { return n % 3; }
void lower() { total -= 1; }

void main() {
  int i = int(gl_GlobalInvocationID.x);
  int x = 0;
  BODY;
  dst[i] = x;
}
