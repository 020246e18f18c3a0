layout(constant_id = 0) const bool POW2 = false;
layout(constant_id = 1) const uint SCALE = 1u;
const uint ONE = 1u / SCALE;

uint masked(uint a, uint b) { return POW2 ? a & b - 1u : a % b; }
// RUN 0: check %s --fn masked
// SHOWS: POW2 = 0
// RUN 1: check %s --fn masked --constant POW2=true
// OMITS: happened to give
// RUN 0: check %s --fn masked --constant POW2=true --divisor 64
// SHOWS: POW2 = 1
// RUN 2: check %s --fn masked --constant POW=1
// SHOWS: has no constant 'POW'

uint derived(uint a, uint b) { return a % b * ONE; }
// RUN 0: check %s --fn derived
// SHOWS: SCALE = 1
// RUN 1: check %s --fn derived --constant SCALE=0
// SHOWS: division by zero
