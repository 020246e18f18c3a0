// A division among the constants is done when the pipeline is made, wherever its result goes.
// RUN 1: audit %s -- '-DGLOBAL=shared float tile[TILE / VEC];' '-DBODY=tile[0] = 1.0'
// SHOWS: VEC = 0
// RUN 0: audit %s --assume 'VEC > 0' -- '-DGLOBAL=shared float tile[TILE / VEC];' '-DBODY=tile[0] = 1.0'
// RUN 1: audit %s -- -DGLOBAL= '-DBODY=float sums[TILE / VEC + 1]; sums[0] = 1.0'
// RUN 1: audit %s -- '-DGLOBAL=const uint PER = TILE / VEC;' -DBODY=
// RUN 1: audit %s -- '-DGLOBAL=uint per = TILE % VEC;' -DBODY=
// RUN 1: audit %s -- -DGLOBAL= '-DBODY=atomicAdd(dst[0], TILE / VEC)'
// RUN 1: audit %s -- -DGLOBAL= '-DBODY=dst[0] = subgroupShuffle(1u, TILE / VEC)'
// RUN 0: audit %s -- -DGLOBAL= '-DBODY=if (VEC != 0) dst[0] = TILE / VEC'
// RUN 0: audit %s -- -gVS -DGLOBAL= '-DBODY=if (VEC != 0) dst[0] = TILE / VEC'
#version 450
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = 64) in;
layout(constant_id = 0) const uint TILE = 64;
layout(constant_id = 1) const uint VEC = 4;
layout(binding = 0) buffer Out { uint dst[]; };
GLOBAL
void main() { BODY; }
