int plain(int a, int b) { return a % b; }
// RUN 1: check %s --fn plain --op truncmod --assume 'b > 0'
// SHOWS: undefined  a negative operand of OpSMod
// SHOWS: functions.glsl:1
// RUN 0: check %s --fn plain --assume 'b > 0' --env vulkan+maintenance8 --device none
// SHOWS: PROVED
// RUN 1: check %s --fn plain --env vulkan+maintenance8 --device none
// SHOWS: INT_MIN % -1
// RUN 0: check %s --fn plain --assume 'a >= 0' --divisor 768 --device vulkan
// SHOWS: ran on

uint64_t lanes(uint64_t a, uint64_t b) {
  u64vec2 r = u64vec2(a, 1) % b;
  return r.yx[1];
}
// RUN 0: check %s --fn lanes --device vulkan
// SHOWS: PROVED

uint8_t restoring(uint8_t a, uint8_t b) {
  uint r = 0u;
  for (int i = 7; i >= 0; --i) {
    r = r << 1 | (uint(a) >> i & 1u);
    if (r >= uint(b)) r -= uint(b);
  }
  return uint8_t(r);
}
// RUN 0: check %s --fn restoring --require complete

uint unset(uint a, uint b) {
  uint r;
  if (a != 777u) r = a % b;
  return r;
}
// RUN 1: check %s --fn unset
// SHOWS: `r` is used before it is set

// Vulkan's float division is approximate, so this is never proved.
uint through_float(uint a, uint b) { return uint(float(a) / float(b)); }
// RUN 0: check %s --fn through_float --op floordiv --assume 'a == 0' --engine edges,prove
// SHOWS: does not promise
