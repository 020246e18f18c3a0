"""TVM, on the CPU. After `--`, name another LLVM target. A Python number is compiled in."""

import sys
from functools import cache
from typing import Any

import numpy as np
import tvm
from tvm import te


def wrap(function: Any) -> Any:
    @cache
    def build(dtype: str, constant: Any) -> Any:
        shape = (te.var("n"),)
        a, b = te.placeholder(shape, dtype), te.placeholder(shape, dtype)
        divisor = None if constant is None else te.const(constant, dtype)
        out = te.compute(shape, lambda i: function(a[i], b[i] if divisor is None else divisor))
        return tvm.compile(te.create_prim_func([a, b, out]), target=[*sys.argv[1:], "llvm"][0])

    def on_arrays(a: Any, b: Any) -> Any:
        arrays = [tvm.runtime.tensor(np.full(a.shape, x, a.dtype)) for x in (a, b, 0)]
        build(a.dtype.name, b if type(b) in (int, float) else None)(*arrays)
        return arrays[2].numpy()

    return on_arrays


floormod = wrap(te.floormod)
floordiv = wrap(te.floordiv)
truncmod = wrap(te.truncmod)
truncdiv = wrap(te.truncdiv)
