# NEEDS: triton
# RUN 0: check %s --fn floor_div --op floordiv --type i32
# SHOWS: PROVED
# RUN 1: check %s --fn rounds_up --op ceildiv --type u32
# SHOWS: helpers.py:26
# RUN 1: check %s --fn remainder --op truncmod --type i32
# SHOWS: helpers.py:32
# OMITS: around_helper
# Triton's `%` on floats is a formula, and not C's `fmod`.
# RUN 1: check %s --fn remainder --op truncmod --type f32
# Plain Python beside them is still a target.
# RUN 0: check %s --fn plain --type u8 --time 1s
# OMITS: Triton
import triton.language as tl
from triton import jit


@jit
def floor_div(a, b):
    q = a // b
    return tl.where((q * b != a) & ((a < 0) != (b < 0)), q - 1, q)


# The sum in `tl.cdiv` wraps.
@jit
def rounds_up(a, b):
    return tl.cdiv(a, b)


@jit
def remainder(a, b):
    return a % b


def plain(a, b):
    return a % b
