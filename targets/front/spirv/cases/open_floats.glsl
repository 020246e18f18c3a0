// Vulkan allows a * (1 / b), which may give 0 for 41 // 41, whatever this device gives.
uint8_t floored(uint8_t a, uint8_t b) { return uint8_t(floor(float(a) / float(b))); }
// RUN 3: check %s --fn floored --op floordiv --assume 'b == 41 and a < 41' --engine sweep --require complete

// Which way a half goes is open.
uint8_t rounded(uint8_t a, uint8_t b) { return a % b + uint8_t(round(float(a & uint8_t(1)) * 0.5)); }
// RUN 3: check %s --fn rounded --engine sweep --require complete

// The bits of a NaN are not promised.
uint as_float(uint a, uint b) { return floatBitsToUint(uintBitsToFloat(a)) % b; }
// RUN 3: check %s --fn as_float --engine prove --require complete
// SHOWS: does not promise

// A device need not fuse it.
float fused(float a, float b) { return fma(-b, floor(a / b), a); }
// RUN 1: check %s --fn fused --assume '1 < b < a < 1000000'
// OMITS: suspect the driver
