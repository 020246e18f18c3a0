// RUN 0: check %s --fn guarded
// SHOWS: PROVED
// RUN 1: check %s --fn unguarded
// SHOWS: `mark` is used before it is set
uint guarded(uint a, uint b) {
  uint mark;
  if (b == 1u) mark = 1u;
  if (b == 1u && mark == 1u) return 0u;
  return b != 1u || mark != 1u ? a % b : 0u;
}

uint unguarded(uint a, uint b) {
  uint mark;
  if (b == 1u) mark = 1u;
  return b <= 2u && mark == 1u ? 0u : a % b;
}
