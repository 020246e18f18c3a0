#pragma GCC optimize("O3", "fast-math")
double fmod(double, double);
double f(double a, double b) { return fmod(a, b); }
// RUN 0: check %s --op truncmod --time 300ms
// SHOWS: asks GCC for fast-math
