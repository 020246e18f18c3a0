#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#define MODULO(a, b) ((a) & ((b) - 1))
#ifdef LACKS_A_HEADER
#include <not_installed.h>
#endif
#else
#define HOST_DEVICE
#define MODULO(a, b) ((a) % (b))
#endif
