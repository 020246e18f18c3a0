uint plain(uint a, uint b) { return a % b; }
// OpenCL promises no trap, but no value either.
// RUN 0: check %s --fn plain --device opencl --exceptional no-crash
// SHOWS: PROVED
// RUN 1: check %s --fn plain --exceptional numpy

ulong by_three(ulong a, ulong b) { return mul_hi(a, 0xAAAAAAAAAAAAAAABul) >> 1; }
// RUN 0: check %s --fn by_three --op floordiv --divisor 3
// SHOWS: PROVED

float exact(float a, float b) { return fmod(a, b); }
// RUN 0: check %s --fn exact --op truncmod
// SHOWS: assumes f32 subnormals
// RUN 0: check %s --fn exact --op truncmod --device none --engine edges,prove
// SHOWS: only a device can promise
