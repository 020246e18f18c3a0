# NEEDS: triton
# RUN 2: check %s --fn one_too_many --type u32
# SHOWS: it writes 1001 elements, and one of its constants is 1000
# RUN 1: check %s --fn unmasked_load --type u32
# SHOWS: masks.py:21
import triton
import triton.language as tl


@triton.jit
def one_too_many(x, y, out, N: tl.constexpr = 1000, BLOCK: tl.constexpr = 128):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    a = tl.load(x + i, mask=i <= N)
    b = tl.load(y + i, mask=i <= N)
    tl.store(out + i, a % b, mask=i <= N)


@triton.jit
def unmasked_load(x, y, out, n, BLOCK: tl.constexpr = 256):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    a = tl.load(x + i)
    b = tl.load(y + i, mask=i < n)
    tl.store(out + i, a % b, mask=i < n)
