int floormod(int a, int b) {
  const uint size = abs(b);
  const uint r = abs(a) % size;
  const uint floored = r != 0 && (a ^ b) < 0 ? size - r : r;
  return b < 0 ? -floored : floored;
}
