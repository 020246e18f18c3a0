// mod() follows the sign of the divisor; fmod must follow the dividend.
float f(float a, float b) { return mod(a, b); }

// Rewritten from https://github.com/microsoft/DirectXShaderCompiler/pull/2990
// RUN 1: check %s --op truncmod --type f32
// SHOWS: REFUTED
