#!/usr/bin/env bash
# Builds libFuzzer binaries for ClusterFuzzLite. Copy this folder to .clusterfuzzlite/, and name your
# own targets in the call to `harness`. Set `bad-build-check: false` in the build step: the binaries
# carry modcheck's own checks for undefined behaviour, and no sanitizer's.
set -euo pipefail
modcheck=${MODCHECK:-$SRC/modcheck/tools/run}

# modcheck builds with GCC and its C++ library.
unset CC CXX CFLAGS CXXFLAGS

harness() {
  "$modcheck" harness --out "$OUT/$1" "${@:2}"
  # The binary looks in this folder first, since the image that runs it has none of these.
  mkdir -p "$OUT/lib"
  ldd "$OUT/$1" | awk '/fmt|gmp|hwy|xxhash|stdc\+\+/ { print $3 }' | xargs -I{} cp -n {} "$OUT/lib"
}

harness fuzz_floormod_i32 targets/catalog/correct/floormod.cpp --type i32
harness fuzz_floormod_f64 targets/catalog/correct/floormod.cpp --type f64
