#include "support/portability.h"

HOST_DEVICE inline unsigned rem(unsigned a, unsigned b) { return MODULO(a, b); }
// RUN 1: check %s --fn rem --device cpu
// SHOWS: REFUTED  portable.hpp:rem as CUDA
// RUN 0: check %s --fn rem --device cpu -- -DLACKS_A_HEADER
// SHOWS: it is not built as CUDA

inline unsigned for_the_host(unsigned a, unsigned b) { return MODULO(a, b); }
// RUN 0: check %s --fn for_the_host
// OMITS: CUDA
