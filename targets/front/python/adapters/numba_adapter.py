"""Numba's own `%` and `//`, compiled as ufuncs at the type of their operands."""

import operator
from functools import cache
from typing import Any

import numba
import numpy as np


def wrap(function: Any) -> Any:
    @cache
    def build(dtype: Any) -> Any:
        element = numba.from_dtype(dtype)
        return numba.vectorize([element(element, element)])(lambda a, b: function(a, b))

    return lambda a, b: build(a.dtype)(a, b)


floormod = wrap(operator.mod)
floordiv = wrap(operator.floordiv)
truncmod = wrap(np.fmod)
