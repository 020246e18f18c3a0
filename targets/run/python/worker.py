"""Runs one Python target for modcheck, which makes the operands and judges the results.

Arguments: the file that defines `function`, the name for that file in tracebacks, NumPy's name for
the type, and the number of bytes in each of the three shared arrays. `python_runner.cpp` is the
other side of the messages.
"""

import contextlib
import ctypes
import importlib
import mmap
import os
import platform
import signal
import struct
import sys
import traceback
import types
import warnings
from pathlib import Path
from typing import Any, Callable

CHANNEL, MEMORY = 3, 4
PR_SET_PDEATHSIG = 1
SCALAR, CONSTANT = 2, 3
KNOWN = ("numpy", "torch", "jax", "numba", "tvm", "onnx", "onnxruntime")
Function = Callable[[Any, Any], Any]


def say(status: str, text: str = "") -> None:
    os.write(CHANNEL, (status + text[:2000]).encode(errors="replace"))


def describe(error: BaseException) -> str:
    return "".join(traceback.format_exception_only(type(error), error)).strip()


def load(path: str, name: str) -> Function:
    module = sys.modules["modcheck_target"] = types.ModuleType("modcheck_target")
    module.__file__ = name
    sys.path.insert(0, os.path.dirname(name))
    sys.argv = [name]
    exec(compile(Path(path).read_bytes(), name, "exec"), module.__dict__)
    function: Function = module.function
    return function


def call(function: Function, a: Any, b: Any, stride: int, form: int) -> Any:
    if stride != 1:
        a, b = (x[:: stride // abs(stride)].repeat(abs(stride))[::stride] for x in (a, b))
    result = np.asarray(
        function(a, b[0] if form == SCALAR else b[0].item() if form == CONSTANT else b)
    )
    if result.dtype != a.dtype or result.shape != a.shape:
        raise TypeError(f"it gives {result.dtype}{result.shape} for {a.dtype}{a.shape}")
    return result


def probe(function: Function, dtype: Any) -> "tuple[Function, str]":
    """The function on arrays, and a letter for each layout that it takes."""
    a, b = np.array([7, 8, 9], dtype), np.array([2, 2, 2], dtype)
    try:
        call(function, a, b, 1, 0)
    except Exception:
        with contextlib.suppress(Exception):
            if type(function(a.item(0), b.item(0))) is type(a.item(0)):
                return lambda x, y: np.array(
                    list(map(function, x.tolist(), y.tolist())), dtype
                ), "e"
        raise
    offers = ""
    for letter, stride, form in (("s", 2, 0), ("r", -1, 0), ("z", 1, SCALAR), ("c", 1, CONSTANT)):
        with contextlib.suppress(Exception):
            call(function, a, b, stride, form)
            offers += letter
    return function, offers


def serve(function: Function, dtype: Any, size: int) -> None:
    arrays = np.frombuffer(mmap.mmap(MEMORY, 3 * size), dtype).reshape(3, -1)
    while request := os.read(CHANNEL, 16):
        length, offset, stride, form = struct.unpack("4i", request)
        a, b, out = arrays[:, offset : offset + length]
        try:
            out[:] = call(function, a, b, stride, form)
            os.write(CHANNEL, b"K")
        except Exception as error:
            say("X", describe(error))


if __name__ == "__main__":
    path, name, type_name, size = sys.argv[1:]
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    warnings.simplefilter("ignore")
    try:
        import numpy as np

        np.seterr(all="ignore")
        function = load(path, name)
    except BaseException as error:
        say("E", describe(error))
        raise
    try:
        if type_name == "bfloat16":
            importlib.import_module("ml_dtypes")
        function, offers = probe(function, np.dtype(type_name))
    except Exception as error:
        say("U", describe(error))
        raise
    versions = [
        f"{x} {getattr(sys.modules[x], '__version__', '')}" for x in KNOWN if x in sys.modules
    ]
    say("R", f"{offers}\nPython {platform.python_version()} with {', '.join(versions)}")
    serve(function, np.dtype(type_name), int(size))
