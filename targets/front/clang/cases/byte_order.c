struct __attribute__((scalar_storage_order("big-endian"))) Word {
  unsigned value;
};
unsigned f(unsigned a, unsigned b) {
  struct Word word = {a};
  __builtin_memcpy(&a, &word, sizeof a);
  return a % b;
}
// RUN 0: check %s --time 300ms
// SHOWS: asks GCC for another byte order
