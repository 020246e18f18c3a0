// RUN 0: check %s -- -DLOCAL= -DMEMBER= -DRESULT=
// RUN 3: check %s --time 0.3 -- -DLOCAL=mediump -DMEMBER= -DRESULT=
// SHOWS: 16 bits that mediump
// RUN 3: check %s --time 0.3 -- -DLOCAL= -DMEMBER=mediump -DRESULT=
// RUN 3: check %s --time 0.3 -- -DLOCAL= -DMEMBER= -DRESULT=mediump
// RUN 0: check %s --assume 'b < 1000' -- -DLOCAL= -DMEMBER=mediump -DRESULT=mediump
// SHOWS: PROVED
#version 310 es
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { MEMBER uint b[]; };
layout(binding = 2) writeonly buffer R { RESULT uint r[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  LOCAL uint x = a[i];
  r[i] = x % b[i];
}
