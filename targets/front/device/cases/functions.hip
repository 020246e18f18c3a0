__device__ long floors(long a, long b) {
  long parts[2] = {a / b, a % b};
  return parts[0] - (parts[1] != 0 && (a ^ b) < 0);
}
// RUN 0: check %s --op floordiv
// SHOWS: PROVED
// RUN 1: check %s --op ceildiv
