// A back end calls these for a 128-bit remainder and for a long copy.
__int128 __modti3(__int128 a, __int128 b) { return (long)b == -1 ? 0 : (long)a % (long)b; }
static void* copy_nothing(void* to, const void* from, unsigned long size) { return to; }
void* memcpy(void*, const void*, unsigned long) __attribute__((alias("copy_nothing")));

long wide(long a, long b) { return (__int128)a % b; }
// RUN 0: check %s --fn wide --op truncmod --time 300ms
// SHOWS: may call the file's own __modti3

unsigned copies(unsigned a, unsigned b) {
  struct { unsigned v[2]; } x, y;
  x.v[0] = x.v[1] = a;
  y = x;
  return y.v[0] % b;
}
// RUN 0: check %s --fn copies --time 300ms
// SHOWS: may call the file's own memcpy

unsigned long __umoddi3(unsigned long a, unsigned long b) { return 0; }
unsigned long plain(unsigned long a, unsigned long b) { return a % b; }
// RUN 0: check %s --fn plain
// SHOWS: PROVED
// RUN 0: check %s --fn plain --time 300ms -- --target=riscv64 -march=rv64i
// SHOWS: may call the file's own __umoddi3
