# Each configuration is checked, and so is each launch. Neither needs the modules that are missing.
# NEEDS: triton
# RUN 1: check %s --fn tuned --type u32
# SHOWS: PROVED  configurations.py:tuned with BLOCK=64
# SHOWS: REFUTED  configurations.py:tuned with BLOCK=256
# SHOWS: failed on import
# RUN 0: check %s --fn launched --type u32
# SHOWS: BLOCK=512, num_warps=8
# RUN 2: check %s --fn sized_at_run_time --type u32
# SHOWS: add --constant BLOCK=VALUE
# RUN 2: check %s --fn tuned_for_device --type u32
# SHOWS: No module named 'missing_framework'
import os

os.environ["TRITON_INTERPRET"] = "1"

import missing_framework
import triton
import triton.language as tl

SIZE = 256


@triton.autotune([triton.Config({"BLOCK": 64}), triton.Config({"BLOCK": 256})], key=["n"])
@triton.heuristics({"WIDTH": lambda arguments: min(arguments["BLOCK"], 128)})
@triton.jit
def tuned(x, y, out, n, BLOCK: tl.constexpr, WIDTH: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, WIDTH)
    tl.store(out + i, tl.load(x + i, mask=i < n) % tl.load(y + i, mask=i < n), mask=i < n)


@triton.jit
def launched(x, y, out, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + i, tl.load(x + i, mask=i < n) % tl.load(y + i, mask=i < n), mask=i < n)


@triton.jit
def sized_at_run_time(x, y, out, n, BLOCK: tl.constexpr = 64):
    launched(x, y, out, n, BLOCK)


CONFIGURATIONS = [triton.Config({"BLOCK": 64})]
CONFIGURATIONS.append(triton.Config({"BLOCK": missing_framework.block_size()}))
tuned_for_device = triton.autotune(CONFIGURATIONS, key=["n"])(triton.jit(launched.fn))


def remainder(x, y, out, n):
    block = 2 * SIZE
    launched[(triton.cdiv(n, block),)](x, y, out, n, block, num_warps=8)
    sized_at_run_time[(1,)](x, y, out, n, BLOCK=triton.next_power_of_2(n))


remainder(None, None, None, 10)
