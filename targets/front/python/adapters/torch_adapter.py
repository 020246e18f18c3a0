"""PyTorch. After `--`, name a device such as `cuda`, or `compile` for torch.compile, or both."""

import sys
from functools import partial
from typing import Any

import numpy as np
import torch

COMPILE = "compile" in sys.argv[1:]
DEVICE = next((word for word in sys.argv[1:] if word != "compile"), "cpu")


def tensor(x: Any) -> Any:
    if not isinstance(x, (np.ndarray, np.generic)):
        return x
    x = np.asarray(x)
    bits = torch.from_numpy(x.view(f"i{x.itemsize}"))
    return bits.view(getattr(torch, x.dtype.name)).to(DEVICE)


def wrap(function: Any) -> Any:
    run = function
    if COMPILE:
        # Past its limit, the compiler would quietly leave the work to eager mode.
        torch._dynamo.config.recompile_limit = 1000
        run = torch.compile(lambda a, b: function(a, b), dynamic=True, fullgraph=True)

    def on_arrays(a: Any, b: Any) -> Any:
        result = run(tensor(a), tensor(b)).cpu()
        bits = result.view(getattr(torch, f"int{8 * result.itemsize}")).numpy()
        return bits.view(str(result.dtype).removeprefix("torch."))

    return on_arrays


floormod = wrap(torch.remainder)
floordiv = wrap(torch.floor_divide)
truncmod = wrap(torch.fmod)
truncdiv = wrap(partial(torch.div, rounding_mode="trunc"))
