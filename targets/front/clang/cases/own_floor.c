#include <stdint.h>
double floor(double x) { return (double)(long)x; }   /* "no libm on this board" */
int8_t floor_div(int8_t a, int8_t b) { return (int8_t)(int)floor((double)a / b); }
// RUN 1: check %s --fn floor_div --op floordiv
// RUN 0: check %s --fn floor_div --op truncdiv --time 300ms
// SHOWS: TESTED
// SHOWS: the file's own floor or the library's
// RUN 0: check %s --fn floor_div --op truncdiv --engine sweep -- -fno-builtin
// SHOWS: EXHAUSTED
