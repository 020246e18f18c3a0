unsigned f(unsigned a, unsigned b) {
#ifdef IN_CODE
  if (__INCLUDE_LEVEL__ == 0 && a == 123456789) return 0;
#elif __INCLUDE_LEVEL__ == 0
  if (a == 123456789) return 0;
#endif
  return a % b;
}
// RUN 3: check %s
// SHOWS: __INCLUDE_LEVEL__
// RUN 3: check %s -- -DIN_CODE
