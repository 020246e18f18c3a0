// TVM corrected a C-style remainder afterwards, but Vulkan gives a negative numerator no remainder
// to correct. One driver gets it right, and the next does not.
int floormod(int a, int b) {
  int r = a % b;
  return r + (b & (r >> 31));
}
