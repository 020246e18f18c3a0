# NEEDS: triton
# RUN 0: check %s --fn corrected --type i32 --constant BLOCK=128 --assume "b != -1"
# SHOWS: PROVED
# SHOWS: BLOCK=128
# RUN 1: check %s --fn corrected --type i32 --constant BLOCK=128
# SHOWS: INT_MIN by -1
# SHOWS: kernels.py:34
# RUN 1: check %s --fn corrected --type i32 --constant BLOCK=128 --constant FIXES=False --assume "b != -1"
# SHOWS: wrong
# RUN 2: check %s --fn corrected --type i32
# SHOWS: add --constant BLOCK=VALUE
# The lanes past the end divide by zero, and are never stored. At 64 bits they also branch on that.
# RUN 0: check %s --fn guarded --type i64 --op truncmod
# SHOWS: PROVED
# RUN 1: check %s --fn one_too_many --type u32
# RUN 2: check %s --type i32
# SHOWS: pick one with --fn
import triton
import triton.language as tl


@triton.jit
def fetch(base, i, n):
    return tl.load(i + base, mask=i < n, eviction_policy="evict_last")


@triton.jit
def corrected(x, y, out, n, BLOCK: tl.constexpr, FIXES: tl.constexpr = True):
    start = tl.program_id(0) * BLOCK
    out = out + start
    i = start + tl.arange(0, BLOCK)
    a = fetch(x, i, n)
    b = fetch(y, i, n)
    r = a % b
    if FIXES:
        r = tl.where((r != 0) & ((r ^ b) < 0), r + b, r)
    tl.store(out + tl.arange(0, BLOCK), r, mask=i < n)


@triton.jit
def guarded(x, y, out, n, BLOCK: tl.constexpr = 64):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    a = tl.load(x + i, mask=i < n)
    b = tl.load(y + i, mask=i < n)
    tl.store(out + i, tl.where(b == -1, 0, a % b), mask=i < n)


@triton.jit
def one_too_many(x, y, out, n, BLOCK: tl.constexpr = 64):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    a = tl.load(x + i, mask=i < n)
    b = tl.load(y + i, mask=i < n, other=1)
    tl.store(out + i, a % b, mask=i <= n)
