"""Prints `OP TYPE LIBRARY PAIRS_PER_SECOND` for the faster of NumPy and PyTorch, on one core.

Given a type's name, it prints only the rate of `numpy.remainder` at that type.
"""

import contextlib
import sys
import timeit
from typing import Any, Callable

import numpy as np

SIZE = 1 << 15
NUMPY: dict[str, Callable[[Any, Any, Any], Any]] = {
    "floormod": lambda a, b, out: np.remainder(a, b, out=out),
    "floordiv": lambda a, b, out: np.floor_divide(a, b, out=out),
    "truncmod": lambda a, b, out: np.fmod(a, b, out=out),
}
# The libraries lack the rest, so those are held to the rate of their nearest operation.
NEAREST = {
    "truncdiv": "floordiv",
    "ceildiv": "floordiv",
    "euclidmod": "floormod",
    "eucliddiv": "floordiv",
}


def operands(size: int) -> list[Any]:
    bits = np.random.default_rng(1).integers(0, 256, (3, SIZE * size), np.uint8).view(f"i{size}")
    bits[1][(bits[1] == 0) | (bits[1] == -1)] = 1
    return list(bits)


def rate(function: Callable[..., Any], arrays: list[Any]) -> float:
    return SIZE * 4 / min(timeit.repeat(lambda: function(*arrays), number=4, repeat=20))


def compare() -> None:
    import torch

    torch.set_num_threads(1)
    in_torch: dict[str, Callable[[Any, Any, Any], Any]] = {
        "floormod": lambda a, b, out: torch.remainder(a, b, out=out),
        "floordiv": lambda a, b, out: torch.floor_divide(a, b, out=out),
        "truncmod": lambda a, b, out: torch.fmod(a, b, out=out),
        "truncdiv": lambda a, b, out: torch.div(a, b, rounding_mode="trunc", out=out),
    }
    integers = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
    for name in [*integers, "float16", "bfloat16", "float32", "float64"]:
        bits = operands(getattr(torch, name).itemsize)
        tensors = [torch.from_numpy(x).view(getattr(torch, name)) for x in bits]
        for op in [*NUMPY, *NEAREST] if name in integers else NUMPY:
            nearest, rates = NEAREST.get(op, op), []
            with contextlib.suppress(TypeError):
                rates.append((rate(NUMPY[nearest], [x.view(name) for x in bits]), "NumPy"))
            with contextlib.suppress(NotImplementedError, RuntimeError):
                rates.append((rate(in_torch.get(op, in_torch[nearest]), tensors), "PyTorch"))
            print(op, name, *reversed(max(rates)))


if __name__ == "__main__":
    np.seterr(all="ignore")
    if len(sys.argv) > 1:
        dtype = np.dtype(sys.argv[1])
        print(rate(NUMPY["floormod"], [x.view(dtype) for x in operands(dtype.itemsize)]))
    else:
        compare()
