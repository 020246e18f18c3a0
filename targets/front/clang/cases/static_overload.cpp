int floor_mod(int a, int b) { int r = b == -1 ? 0 : a % b; return r != 0 && (r < 0) != (b < 0) ? r + b : r; }
static inline long floor_mod(long a, long b) { return a % b; }
// RUN 1: check %s --fn floor_mod --type all
// SHOWS: floormod i64
// RUN 1: check %s --type all
