#version 310 es
uint f(uint a, uint b) { return a % b; }
// A fragment shader's would be mediump.
// RUN 0: check %s
// SHOWS: a compute shader's default precision
// RUN 0: check %s --divisor 7
// RUN 2: check %s -- -S frag
