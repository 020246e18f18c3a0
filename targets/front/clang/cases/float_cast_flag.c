unsigned f(unsigned a, unsigned b) { int t = (int)(a * 4.0f); (void)t; return a % b; }
// RUN 1: check %s
// RUN 0: check %s -- -fno-strict-float-cast-overflow
// SHOWS: PROVED
