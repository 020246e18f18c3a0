// RUN 0: check %s --fn compared --device cpu --engine edges,fuzz --time 2s --assume "a < 2**15 and b < 32"
// NEEDS: cuda_fp16.h
#include <cuda_fp16.h>

#include "support/device_functions.h"
