// RUN 0: check %s --fn Remainders
// SHOWS: PROVED
// SHOWS: glslang compiles it
// RUN 2: check %s
// SHOWS: name its entry point with --fn
// RUN 1: check %s --fn Remainders --op floordiv
StructuredBuffer<uint> a : register(t0);
StructuredBuffer<uint> b : register(t1);
RWStructuredBuffer<uint> result : register(u0);
cbuffer Constants : register(b0) { uint count; };

[numthreads(64, 1, 1)]
void Remainders(uint3 id : SV_DispatchThreadID) {
  if (id.x < count) result[id.x] = a[id.x] % b[id.x];
}
