"""ONNX `Mod` and `Div`, through the standard backend API.

After `--`, name the backend's module (default `onnxruntime.backend`) and its device (`CPU`).
"""

import pkgutil
import sys
from functools import cache
from typing import Any

import numpy as np
from onnx import helper, numpy_helper

BACKEND = pkgutil.resolve_name([*sys.argv[1:], "onnxruntime.backend"][0])
DEVICE = [*sys.argv[2:], "CPU"][0]


def node(kind: str, **attributes: Any) -> Any:
    @cache
    def prepare(dtype: Any, rank: int, constant: Any) -> Any:
        element = helper.np_dtype_to_tensor_dtype(dtype)
        a, b, out = (
            helper.make_tensor_value_info(name, element, shape)
            for name, shape in (("a", ["n"]), ("b", ["n"] * rank), ("out", ["n"]))
        )
        fixed = (
            [] if constant is None else [numpy_helper.from_array(np.array(constant, dtype), "b")]
        )
        step = helper.make_node(kind, ["a", "b"], ["out"], **attributes)
        graph = helper.make_graph([step], kind, [a] if fixed else [a, b], [out], fixed)
        opset = helper.make_opsetid("", 14)
        return BACKEND.prepare(
            helper.make_model(graph, opset_imports=[opset], ir_version=7), DEVICE
        )

    def on_arrays(a: Any, b: Any) -> Any:
        if type(b) in (int, float):
            return prepare(a.dtype, 0, b).run([a])[0]
        return prepare(a.dtype, b.ndim, None).run([a, np.asarray(b)])[0]

    return on_arrays


floormod = node("Mod", fmod=0)
truncmod = node("Mod", fmod=1)
truncdiv = node("Div")
