"""Compiles a kernel to PTX, with no GPU."""

from __future__ import annotations

import importlib.util
import math
import re
from pathlib import Path
from typing import Any

from .constexprs import OPTIONS, Setting

#: The oldest that Triton supports. A newer GPU runs its PTX too.
ARCHITECTURE = 80
#: That of every tensor which is not a view into another.
ALIGNMENT = 16

KERNEL_AROUND_HELPER = """\
import triton
import triton.language as tl


@triton.jit
def kernel(a_ptr, b_ptr, out_ptr, n{declared}):
    i = tl.program_id(0) * 128 + tl.arange(0, 128)
    a = tl.load(a_ptr + i, mask=i < n, other=1)
    b = tl.load(b_ptr + i, mask=i < n, other=1)
    tl.store(out_ptr + i, helper({passed}), mask=i < n)
"""


def kernel_around(helper: Any, operands: list[str], scratch: Path) -> Any:
    """Triton reads a function's source from its file, so this writes one."""
    constexprs = [p.name for p in helper.params if p.is_constexpr]
    passed = [*zip(operands, "ab"), *((name, f"{name}_") for name in constexprs)]
    path = scratch / "around_helper.py"
    path.write_text(
        KERNEL_AROUND_HELPER.format(
            declared="".join(f", {name}_: tl.constexpr" for name in constexprs),
            passed=", ".join(f"{name}={value}" for name, value in passed),
        ),
        encoding="utf-8",
    )
    spec = importlib.util.spec_from_file_location(path.stem, path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    vars(module)["helper"] = helper
    spec.loader.exec_module(module)
    return module.kernel


def signature_of(kernel: Any, pointers: set[str], operands: set[str], type_: str) -> dict[str, str]:
    """`operands` are the parameters that stand for `a` or `b`."""

    def type_of(parameter: Any) -> str:
        if parameter.is_constexpr:
            return "constexpr"
        if parameter.annotation_type:
            return str(parameter.annotation_type)
        if parameter.name in pointers:
            return f"*k{type_}" if parameter.is_const else f"*{type_}"
        return type_ if parameter.name in operands else "i32"

    return {parameter.name: type_of(parameter) for parameter in kernel.params}


def compile_kernel(kernel: Any, signature: dict[str, str], setting: Setting) -> Any:
    import triton
    from triton.backends.compiler import GPUTarget
    from triton.compiler import ASTSource

    aligned = {
        (p.num,): [["tt.divisibility", ALIGNMENT]]
        for p in kernel.params
        if signature[p.name].startswith("*")
        and not (p.do_not_specialize or p.do_not_specialize_on_alignment)
    }
    constexprs = {name: value for name, value in setting.items() if name in signature}
    return triton.compile(
        ASTSource(kernel, signature, constexprs, aligned),
        target=GPUTarget("cuda", ARCHITECTURE, 32),
        options={name: value for name, value in setting.items() if name in OPTIONS},
    )


def lanes_of(compiled: Any, scratch: Path) -> int:
    """The most elements that one store writes, or 0 if this Triton does not tell."""
    from triton._C.libtriton import ir

    sizes = [0]

    def visit(operation: Any) -> None:
        if operation.get_name() == "tt.store":
            sizes.append(math.prod(operation.get_operand(1).get_shape() or []))

    path = scratch / "kernel.ttir"
    try:
        path.write_text(compiled.asm["ttir"], encoding="utf-8")
        context = ir.context()
        ir.load_dialects(context)
        ir.parse_mlir_module(str(path), context).walk(visit)
    except (AttributeError, KeyError, RuntimeError):
        return 0
    return max(sizes)


def ptx_of(compiled: Any) -> str:
    """Within inline assembly, LLVM counts its lines as if they were the source's next ones."""
    return re.sub(
        r"(?s)(// begin inline asm\s*(?:\.loc[^\n]*\n)?)(.*?// end inline asm)",
        lambda block: block[1] + re.sub(r"(?m)^\s*\.loc\b.*\n", "", block[2]),
        compiled.asm["ptx"],
    )
