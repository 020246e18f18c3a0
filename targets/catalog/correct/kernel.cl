// floormod as a whole kernel, with a work-item for each element.
__kernel void floormod_kernel(__global const int* a, __global const int* b, __global int* out,
                              uint n) {
  const size_t i = get_global_id(0);
  if (i >= n) return;
  const int rest = b[i] == -1 ? 0 : a[i] % b[i];
  out[i] = rest != 0 && (rest < 0) != (b[i] < 0) ? rest + b[i] : rest;
}
