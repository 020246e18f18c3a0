// What a buffer holds can be relied on only until something may have written it.
// RUN 3: audit %s -- '-DBODY=if (left[i] != 0) { left[i] -= 1; x = total / left[i]; }'
// RUN 0: audit %s -- '-DBODY=if (total != 0) { left[i] = 0; barrier(); x = 7 / total; }'
// SHOWS: buffers at different bindings do not overlap
// RUN 3: audit %s -- '-DBODY=if (seen[0] != 0) { changed[0] = 0; x = 7 / seen[0]; }'
// RUN 3: audit %s -- '-DBODY=if (seen[0] != 0) { Cell(address).value = 0; x = 7 / seen[0]; }'
// RUN 3: audit %s -- '-DBODY=if (left[0] != 0) { clear(); x = 7 / left[0]; }'
// RUN 3: audit %s -- '-DBODY=if (level > 0.0 && left[0] != 0) { modf(0.5, level); x = 7 / floatBitsToUint(level); }'
// RUN 3: audit %s --assume 'left > 0' -- '-DBODY=for (uint k = 0; k < 2; ++k) { x += 7 / left[0]; left[0] = 0; }'
// RUN 3: audit %s -- '-DBODY=if (flag != 0) x = 7 / flag'
// RUN 1: audit %s -- '-DBODY=x = 7 / flag'
// RUN 0: audit %s -- '-DBODY=x = flag; if (x != 0) x = 7 / x'
// RUN 3: audit %s --assume 'flags > 0' -- '-DBODY=x = 7 / flags[i]'
// Another invocation may have come first.
// RUN 3: audit %s --assume 'count > 0' -- '-DBODY=x = 7 / count; atomicAdd(count, -1)'
// SHOWS: memory that others may write
// RUN 0: audit %s --assume 'limit > 0' -- '-DBODY=x = 7 / limit; atomicAdd(count, -1)'
// Views of one binding hold the same.
// RUN 0: audit %s --assume 'changed > 0' -- '-DBODY=x = seen[i]; x = 7 / changed[i]'
// RUN 0: audit %s -- '-DBODY=if (seen[i] != 0) x = 7 / changed[i]'
// RUN 3: audit %s -- '-DBODY=if (seen[0] == 0x01010101) x = 7 / uint(bytes[1])'
#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Work { readonly uint total; float level; uint left[]; };
layout(binding = 1) readonly buffer Seen { uint seen[]; };
layout(binding = 1) buffer Changed { uint changed[]; };
layout(binding = 1) readonly buffer Bytes { uint8_t bytes[]; };
layout(binding = 2) buffer Counters { uint limit; volatile uint flag; uint count; volatile uint flags[]; };
layout(binding = 3) writeonly buffer Out { uint dst[]; };
layout(buffer_reference) buffer Cell { uint value; };
layout(push_constant) uniform Push { uint64_t address; };

void clear() { left[0] = 0; }

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint x = 0;
  BODY;
  dst[i] = x;
}
