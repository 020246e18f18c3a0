// A negative numerator is complemented, so that % only sees unsigned operands.
uint modulo(int a, uint size) { return a < 0 ? size - 1u - uint(~a) % size : uint(a) % size; }

int floormod(int a, int b) {
  uint r = modulo(a, b < 0 ? -uint(b) : uint(b));
  return b < 0 && r != 0u ? int(r) + b : int(r);
}
