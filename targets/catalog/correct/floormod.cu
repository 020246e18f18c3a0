__device__ int floormod(int a, int b) {
  const int r = a % (b == -1 ? 1 : b);
  return r != 0 && (r ^ b) < 0 ? r + b : r;
}
