"""Sweeps a library's `loop` against NumPy, and prints the seconds in all and in the target."""

import ctypes
import sys
import time

import numpy as np

if __name__ == "__main__":
    np.seterr(all="ignore")
    loop, dtype = ctypes.CDLL(sys.argv[1]).loop, np.dtype(sys.argv[2])
    a = np.arange(1 << 16, dtype=np.uint16).view(dtype)
    b, got, expected = (np.empty_like(a) for _ in range(3))
    arguments = [*(ctypes.c_void_p(x.ctypes.data) for x in (a, b, got)), ctypes.c_long(a.size)]
    start, in_target = time.perf_counter(), 0.0
    for divisor in a[a != 0]:
        b.fill(divisor)
        before = time.perf_counter()
        loop(*arguments)
        in_target += time.perf_counter() - before
        np.remainder(a, divisor, out=expected)
        differ = got.view(np.uint16) != expected.view(np.uint16)
        assert not differ.any() or (np.isnan(got[differ]) & np.isnan(expected[differ])).all()
    print(time.perf_counter() - start, in_target)
