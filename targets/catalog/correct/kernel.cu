// floormod as a whole kernel, for any launch.
__global__ void floormod_kernel(const int* a, const int* b, int* out, unsigned n) {
  const size_t threads = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += threads) {
    const int rest = b[i] == -1 ? 0 : a[i] % b[i];
    out[i] = rest != 0 && (rest < 0) != (b[i] < 0) ? rest + b[i] : rest;
  }
}
