// RUN 1: check %s -- -DBODY=r[i]=a[i]%b[i/2]
// SHOWS: at element 1 of 64
// RUN 2: check %s -- -DBODY=r[a[i]]=b[i]
// SHOWS: computes an address from its data
// RUN 2: check %s -- -DBODY=r[i/2]=a[i/2]%b[i/2]
// SHOWS: Give the number of its elements with --size
// RUN 1: check %s -- -DBODY=if(a[i]!=77777)r[i]=a[i]%b[i]
// SHOWS: unwritten
// RUN 1: check %s -- -DBODY=r[i]=i==30000&&a[i]==123456789?0:a[i]%b[i]
// SHOWS: a = 123456789
// RUN 2: check %s -- -DBODY=r[i]=a[i]%7
// SHOWS: --divisor
// RUN 0: check %s --divisor 7 -- -DBODY=r[i]=a[i]%7
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) writeonly buffer R { uint r[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  BODY;
}
