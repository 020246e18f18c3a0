// A target that includes this and defines `agrees` is right exactly where that is true. Its divisor
// picks the check, and its dividend picks three operands.
__device__ bool agrees(int check, unsigned long long x, unsigned long long y, unsigned long long z);

// Each is an edge as a double, and in its low half as a single or an int.
__device__ const unsigned long long kSamples[32] = {
    0, 1, 2, 3, 31, 32, 64, 0x8000000080000000, 0xFFFFFFFFFFFFFFFF, 0x7FFFFFFF7FFFFFFF,
    0x8000000000000000, 0x7FFFFFFFFFFFFFFF, 0x7FF000007F800000, 0x7FF0000000000000,
    0xFFF00000FF800000, 0x3FF000003F800000, 0xBFF00000BF800000, 0x3FE0000000000000,
    0x400400003F000000, 0xC0040000C0200000, 0x3FDFFFFF3EFFFFFF, 0x400800004B800001,
    0x0010000000800000, 0x800FFFFF807FFFFF, 0x7FEFFFFF7F7FFFFF, 0x41E000004F000000,
    0xC1E00000CF000001, 0x43E000005F000000, 0x3FB999993DCCCCCD, 0x123456789ABCDEF1,
    0x0000000100FFFFFF, 0x4008000040400000};

__device__ unsigned short compared(unsigned short a, unsigned short b) {
  return a % b + !agrees(b, kSamples[a & 31], kSamples[a >> 5 & 31], kSamples[a >> 10 & 31]);
}

template <class T>
__device__ T as(unsigned long long bits) {
  T value;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

template <class T, class U>
__device__ bool same(T x, U y) {
  static_assert(__is_same(T, U), "the two differ in their types");
  unsigned long long bits[2] = {};
  __builtin_memcpy(&bits[0], &x, sizeof x);
  __builtin_memcpy(&bits[1], &y, sizeof y);
  return bits[0] == bits[1] || (x != x && y != y);
}
