"""Hypothesis on a library's `f`. Prints `missed` if the time runs out with no failure.

Arguments: the library, the operation, the type, the seconds and the seed.
"""

import ctypes
import os
import sys
import time
from typing import Callable

from hypothesis import Phase, assume, given, seed, settings, strategies

OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "floormod": lambda a, b: a % b,
    "floordiv": lambda a, b: a // b,
    "truncmod": lambda a, b: a % abs(b) if a >= 0 else a % -abs(b),
    "ceildiv": lambda a, b: -(-a // b),
    "euclidmod": lambda a, b: a % abs(b),
    "eucliddiv": lambda a, b: (a - a % abs(b)) // b,
}

if __name__ == "__main__":
    library, op, type_name, seconds, seed_text = sys.argv[1:]
    bits, is_signed = int(type_name[1:]), type_name[0] == "i"
    f = ctypes.CDLL(library).f
    f.restype = getattr(ctypes, f"c_{'' if is_signed else 'u'}int{bits}")
    f.argtypes = [f.restype] * 2
    least = -(1 << bits - 1) if is_signed else 0
    most = least + (1 << bits) - 1
    deadline = time.monotonic() + float(seconds)

    @seed(int(seed_text))
    @settings(max_examples=10**9, deadline=None, database=None, phases=[Phase.generate])
    @given(strategies.integers(least, most), strategies.integers(least, most))
    def agrees(a: int, b: int) -> None:
        if time.monotonic() > deadline:
            print("missed", flush=True)
            os._exit(0)
        assume(b != 0 and OPERATIONS[op](a, b) <= most)
        if f(a, b) != OPERATIONS[op](a, b):
            os._exit(1)

    os.chdir(os.path.dirname(library))
    agrees()
