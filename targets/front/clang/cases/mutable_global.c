#include <stdint.h>
int use_fast_path;   /* set by the application at start-up */
uint8_t floor_mod(uint8_t a, uint8_t b) { return use_fast_path ? a & (b - 1) : a % b; }
// RUN 0: check %s --time 300ms
// SHOWS: TESTED
// SHOWS: global variable use_fast_path
