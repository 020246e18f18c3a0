// The vector types of CUDA and HIP, without HIP's operators, for Clang with no SDK.
// `cases/device_functions.cu` holds their layouts to the SDK's own.

#ifdef __HIP__
#define MODCHECK_OF_FOUR(T) (4 * sizeof(T))
#define MODCHECK_CHAR char
#else
#define MODCHECK_OF_FOUR(T) (sizeof(T) < 4 ? 4 * sizeof(T) : 16)
#define MODCHECK_CHAR signed char
#endif
#define MODCHECK_VECTORS(name, T)                                            \
  struct name##1 { T x; };                                                   \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                         \
  struct name##3 { T x, y, z; };                                             \
  struct alignas(MODCHECK_OF_FOUR(T)) name##4 { T x, y, z, w; };             \
  MODCHECK_MAKER name##1 make_##name##1(T x) { return {x}; }                 \
  MODCHECK_MAKER name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  MODCHECK_MAKER name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  MODCHECK_MAKER name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
#define MODCHECK_MAKER MODCHECK_DEVICE __attribute__((host))
MODCHECK_VECTORS(char, MODCHECK_CHAR)
MODCHECK_VECTORS(uchar, unsigned char)
MODCHECK_VECTORS(short, short)
MODCHECK_VECTORS(ushort, unsigned short)
MODCHECK_VECTORS(int, int)
MODCHECK_VECTORS(uint, unsigned)
MODCHECK_VECTORS(long, long)
MODCHECK_VECTORS(ulong, unsigned long)
MODCHECK_VECTORS(longlong, long long)
MODCHECK_VECTORS(ulonglong, unsigned long long)
MODCHECK_VECTORS(float, float)
MODCHECK_VECTORS(double, double)

extern const __device__ uint3 threadIdx, blockIdx, blockDim, gridDim;
