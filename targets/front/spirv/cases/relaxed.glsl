// A device may keep only 16 bits of a mediump or lowp number.
mediump uint everywhere(mediump uint a, mediump uint b) { return a % b; }
// RUN 3: check %s --fn everywhere --time 0.3
// SHOWS: 16 bits that mediump or RelaxedPrecision promises (relaxed.glsl:2
// RUN 0: check %s --fn everywhere --assume 'a < 65536 and b < 65536'
// SHOWS: PROVED
// RUN 3: check %s --fn everywhere --assume 'a <= 65536 and b < 65536' --time 0.3

uint parameter(uint a, const lowp uint b) { return a % b; }
// RUN 3: check %s --fn parameter --time 0.3
// RUN 0: check %s --fn parameter --assume 'b < 65536'

mediump uint result(uint a, uint b) { return a % b; }
// RUN 3: check %s --fn result --time 0.3
// RUN 0: check %s --fn result --divisor 1000

uint local(uint a, uint b) {
  mediump uint r = a % b;
  return r;
}
// RUN 3: check %s --fn local --time 0.3

struct Pair { uint a; mediump uint b; };
uint member(uint a, uint b) {
  Pair p = Pair(a, b);
  return p.a % p.b;
}
// RUN 3: check %s --fn member --time 0.3
// RUN 0: check %s --fn member --assume 'b < 65536'

void set(out mediump uint r, uint value) { r = value; }
uint through_out(uint a, uint b) {
  uint r;
  set(r, a % b);
  return r;
}
// RUN 3: check %s --fn through_out --time 0.3

// The operands fit, and their sum does not.
int sum(mediump int a, mediump int b) { return (a + b - 1) / b; }
// RUN 3: check %s --fn sum --op ceildiv --assume '0 <= a < 32768 and 0 < b < 32768' --time 0.3
// RUN 0: check %s --fn sum --op ceildiv --assume '0 <= a < 16384 and 0 < b < 16384'

uint shifted(mediump uint a, mediump uint b) { return a % b + (a >> 16); }
// RUN 3: check %s --fn shifted --assume 'a < 65536 and b < 65536' --time 0.3

// These built-in functions return lowp, from all 32 bits of their operand.
uint by_shift(uint a, uint b) { return a >> findMSB(b) >> bitCount(b) - 1; }
// RUN 0: check %s --fn by_shift --op floordiv --divisor 1048576
// SHOWS: PROVED

mediump float same(mediump float a, mediump float b) { return a; }
// RUN 3: check %s --fn same --assume '0 < a < b' --time 0.3

precision mediump int;
uint by_default(uint a, uint b) { return a % b; }
// RUN 3: check %s --fn by_default --time 0.3
highp uint despite_default(highp uint a, highp uint b) { return a % b; }
// RUN 0: check %s --fn despite_default
// SHOWS: PROVED
