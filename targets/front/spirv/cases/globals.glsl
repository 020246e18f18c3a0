uint bias = 0u;
uint scratch;
uint unset;
layout(binding = 0) uniform Settings { uint offset; };

uint8_t biased(uint8_t a, uint8_t b) { return a % b + uint8_t(bias); }
// RUN 3: check %s --fn biased --time 0.3
// SHOWS: reads the global variable bias

uint through_scratch(uint a, uint b) {
  scratch = a % b;
  return scratch;
}
// RUN 0: check %s --fn through_scratch
// SHOWS: PROVED

// Only the shader's own main, or its host, can give these a value, so no run may blame the code.
uint reads_unset(uint a, uint b) { return a % b + unset - 1u; }
// RUN 3: check %s --fn reads_unset --time 0.3
uint reads_uniform(uint a, uint b) { return a % b + offset; }
// RUN 3: check %s --fn reads_uniform --time 0.3
// SHOWS: Settings

void main() {
  bias = 1u;
  unset = 1u;
}
