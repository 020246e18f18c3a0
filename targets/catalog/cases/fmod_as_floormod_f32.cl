// The truncating builtin stands in for the floored modulus.
float f(float a, float b) { return fmod(a, b); }

// Rewritten from https://github.com/openvinotoolkit/openvino/pull/29943
// RUN 1: check %s --op floormod --type f32
// SHOWS: REFUTED
