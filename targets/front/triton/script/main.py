"""Answers `question.json` in a scratch folder with `answer.json`.

Without a `type`, the question is what the file holds. With one, it is for a function's PTX.
"""

from __future__ import annotations

import ast
import json
import sys
from pathlib import Path
from typing import Any

from . import compiling
from .constexprs import OPTIONS, Setting, settings_of, shown
from .loading import UsersFile, keep_compiling, layers, load
from .pointers import analyse
from .syntax import UserError, is_triton_source, jit_names

Json = dict[str, Any]


def describe(name: str, function: Any) -> Json:
    body = analyse(function)
    is_kernel = bool(body.pointers) and not body.returns
    is_helper = not body.pointers and bool(body.returns) and len(body.parameters) == 2
    return {
        "name": name,
        "signature": f"{name}({', '.join(function.arg_names)})",
        "file": function.fn.__code__.co_filename,
        "line": function.fn.__code__.co_firstlineno + function.raw_src.index(first_line(function)),
        "role": "kernel" if is_kernel else "helper" if is_helper else "other",
    }


def first_line(function: Any) -> str:
    """That of the `def`, after any decorators."""
    return str(next(line for line in function.raw_src if line.split()[:1] == ["def"]))


def listed(setting: Setting, names: list[str]) -> str:
    return ", ".join(f"{name}={shown(setting[name])}" for name in names if name in setting)


def list_functions(file: UsersFile, question: Json) -> Json:
    """The variants are those of the function that is meant, if only one can be."""
    names = jit_names(file.tree)
    for name in sorted(names & {question["function"]} if question["function"] else names):
        if not layers(file.names.get(name)) and (file.skipped or question["function"]):
            raise UserError(file.with_skipped(f"{file.path.name} does not define {name} here"))
    stacks = {
        name: stack
        for name, value in file.names.items()
        if (stack := layers(value))
        and (name in names or stack[-1].fn.__code__.co_filename == str(file.path))
    }
    functions = [describe(name, stack[-1]) for name, stack in stacks.items()]
    usable = [each for each in functions if each["role"] != "other"]
    if question["function"]:
        meant = [each for each in usable if each["name"] == question["function"]]
    else:
        meant = [each for each in usable if each["role"] == "kernel"] or usable
    if len(meant) != 1:
        return {"functions": functions, "variants": [""]}
    settings = settings_of(stacks[meant[0]["name"]], question["constants"], file)
    keys = dict.fromkeys(name for setting in settings for name in setting)
    varying = [name for name in keys if len({repr(each.get(name)) for each in settings}) > 1]
    return {"functions": functions, "variants": [listed(each, varying) for each in settings]}


def compile_function(file: UsersFile, question: Json, scratch: Path) -> Json:
    import triton

    stack = layers(file.names[question["function"]])
    kernel = stack[-1]
    setting = settings_of(stack, question["constants"], file)[question["variant"]]
    consumed = list(setting)
    assumes = [listed(setting, consumed)] if setting else []
    if describe("", kernel)["role"] == "helper":
        setting = {f"{n}_" if n in kernel.arg_names else n: value for n, value in setting.items()}
        kernel = compiling.kernel_around(kernel, analyse(kernel).parameters, scratch)
    signature = compiling.signature_of(
        kernel, analyse(kernel).pointers, set(question["operands"]), question["type"]
    )
    types = {name: type_ for name, type_ in signature.items() if type_ != "constexpr"}
    declared = ", ".join(f"{name}: {type_}" for name, type_ in types.items())
    elements = {type_.lstrip("*k") for type_ in types.values() if type_.startswith("*")}
    if question["type"] not in elements:
        return {"unsupported": f"{question['function']} takes ({declared}): change --type to match"}
    try:
        compiled = compiling.compile_kernel(kernel, signature, setting)
    except Exception as error:
        causes: list[BaseException] = [error]
        while causes[-1].__cause__:
            causes.append(causes[-1].__cause__)
        message = (
            f"Triton {triton.__version__} does not compile {question['function']} with "
            f"({declared}). Change --type, or annotate a parameter whose type is wrong:"
        )
        return {"unsupported": file.with_skipped("\n".join([message, *map(str, causes)]))}
    (scratch / "kernel.ptx").write_text(compiling.ptx_of(compiled), encoding="utf-8")
    assumes.append(
        f"Triton {triton.__version__} compiles it for sm_{compiling.ARCHITECTURE} with "
        f"({declared}), for pointers aligned to {compiling.ALIGNMENT} bytes, and does not "
        "specialise it for an integer that is 1 or a multiple of 16"
    )
    if file.skipped:
        lines = ", ".join(str(line) for line, _ in file.skipped)
        assumes.append(f"the statements that failed on import do not change it (line {lines})")
    return {
        "parameters": list(types),
        "consumed": consumed,
        "numbers": [
            number
            for name, value in setting.items()
            if name not in OPTIONS and type(number := getattr(value, "value", value)) is int
        ],
        "assumes": assumes,
        "lanes": compiling.lanes_of(compiled, scratch),
        "shared_bytes": compiled.metadata.shared,
        "library": str(Path(triton.__file__).parent),
    }


def answer(question: Json, scratch: Path) -> Json:
    path = Path(question["path"])
    try:
        tree = ast.parse(path.read_bytes(), path)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}
    if not is_triton_source(tree, question["function"]):
        return {}
    keep_compiling(str(scratch))
    try:
        import triton  # noqa: F401
    except ImportError as error:
        raise UserError(
            f"{path.name} is Triton code, and {sys.executable} cannot import 'triton': {error}. "
            "Install it, or name a Python that has it with --python"
        ) from error
    sys.argv[:] = [str(path), *question["flags"]]
    file = load(path, tree, str(scratch))
    if "type" in question:
        return compile_function(file, question, scratch)
    return list_functions(file, question)


def main(folder: str) -> None:
    scratch = Path(folder)
    try:
        reply = answer(json.loads((scratch / "question.json").read_bytes()), scratch)
    except UserError as error:
        reply = {"error": str(error)}
    (scratch / "answer.json").write_text(json.dumps(reply), encoding="utf-8")
