// RUN 2: check %s
// SHOWS: convert WGSL to SPIR-V
@compute @workgroup_size(64) fn main() {}
