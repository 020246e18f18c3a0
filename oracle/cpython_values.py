"""Prints `OP TYPE A B RESULT`, in bit patterns, as CPython computes them, for reference_test."""

import itertools
import math
import random
import struct
from collections.abc import Callable, Iterator
from fractions import Fraction

RANDOM_PAIRS = 4000
INTEGER_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "floormod": lambda a, b: a % b,
    "floordiv": lambda a, b: a // b,
    "truncmod": lambda a, b: a - b * math.trunc(Fraction(a, b)),
    "truncdiv": lambda a, b: math.trunc(Fraction(a, b)),
    "ceildiv": lambda a, b: -(-a // b),
    "euclidmod": lambda a, b: a % abs(b),
    "eucliddiv": lambda a, b: (a - a % abs(b)) // b,
}
FLOAT_OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "floormod": lambda a, b: a % b,
    "floordiv": lambda a, b: a // b,
    "truncmod": lambda a, b: math.nan if math.isinf(a) else math.fmod(a, b),
}


def pairs(width: int, edges: list[int]) -> Iterator[tuple[int, int]]:
    near = {
        (sign + x + step) % 2**width
        for x in edges
        for step in (-1, 0, 1)
        for sign in (0, 2 ** (width - 1))
    }
    yield from itertools.product(range(256) if width == 8 else sorted(near), repeat=2)
    for _ in range(RANDOM_PAIRS):
        a = random.getrandbits(width)
        yield a, random.getrandbits(width) >> random.randrange(width)
        yield a, a ^ random.getrandbits(width - 3)


def print_integers(sign: str, width: int) -> None:
    offset = 2 ** (width - 1) if sign == "i" else 0
    for x, y in pairs(width, [0, 3, -3, 2 ** (width // 2)]):
        a, b = ((bits + offset) % 2**width - offset for bits in (x, y))
        for name, operation in INTEGER_OPERATIONS.items() if b else ():
            print(f"{name} {sign}{width} {x} {y} {operation(a, b) % 2**width}")


def decode(code: str, bits: int) -> float:
    if code == "b":
        return decode("f", bits << 16)
    return float(struct.unpack(code, bits.to_bytes(struct.calcsize(code), "little"))[0])


def encode(code: str, value: float) -> int:
    if code == "b":
        if math.isfinite(value):
            unit = 2.0 ** (max(math.frexp(value)[1], -125) - 8)
            value = math.copysign(round(value / unit) * unit, value)
        return encode("f", value) >> 16
    try:
        return int.from_bytes(struct.pack("<" + code, value), "little")
    except OverflowError:
        return encode(code, math.copysign(math.inf, value))


def print_floats(type_: str, code: str, width: int) -> None:
    edges = [encode(code, x) for x in (0.0, 0.1, 1.0, 3.0, 2048.0, 1e8, 2.0**53, math.inf)]
    for x, y in pairs(width, edges):
        a, b = decode(code, x), decode(code, y)
        for name, operation in FLOAT_OPERATIONS.items() if b else ():
            print(f"{name} {type_} {x} {y} {encode(code, operation(a, b))}")


def main() -> None:
    random.seed(1)
    for sign, width in itertools.product("iu", (8, 16, 32, 64)):
        print_integers(sign, width)
    for arguments in (("f16", "e", 16), ("bf16", "b", 16), ("f32", "f", 32), ("f64", "d", 64)):
        print_floats(*arguments)


if __name__ == "__main__":
    main()
