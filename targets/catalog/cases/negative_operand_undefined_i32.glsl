// GLSL gives % no meaning when an operand is negative.
int f(int a, int b) { return a % b; }

// Rewritten from https://github.com/gfx-rs/wgpu/pull/9687
// RUN 1: check %s --op truncmod --type i32
// SHOWS: REFUTED
// RUN 1: check %s --op truncmod --type i32 --assume 'b > 0'
// SHOWS: REFUTED
