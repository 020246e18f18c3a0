__device__ unsigned char shift_div(unsigned char a, unsigned char b) { return a >> (int)log2f(b); }
// RUN 1: check %s --device cpu --op truncdiv
// NEEDS: log2f
// RUN 0: check %s --device cpu --op truncdiv --assume 'b & (b - 1) == 0' --engine edges,sweep
