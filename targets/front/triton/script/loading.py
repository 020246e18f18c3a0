"""Imports the user's file on a machine that may have neither a GPU nor PyTorch."""

from __future__ import annotations
import __future__

import ast
import os
import sys
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

from .syntax import bound_names, walk_scope


@dataclass
class UsersFile:
    path: Path
    tree: ast.Module
    names: dict[str, Any]
    #: The line and the exception of each top-level statement that failed.
    skipped: list[tuple[int, str]] = field(default_factory=list)

    def with_skipped(self, message: str) -> str:
        notes = [f"{self.path.name}:{line}: {cause}" for line, cause in self.skipped]
        if notes:
            notes.insert(0, "That may be because these statements failed as the file was imported:")
        return "\n".join([message, *notes])


def keep_compiling(scratch: str) -> None:
    """Undoes settings under which Triton interprets, drops lines, or writes outside `scratch`."""
    for name in ("TRITON_INTERPRET", "TRITON_DISABLE_LINE_INFO", "TRITON_STORE_BINARY_ONLY"):
        os.environ.pop(name, None)
    os.environ["TRITON_HOME"] = os.environ["TRITON_CACHE_DIR"] = scratch


def new_module(path: Path) -> ModuleType:
    root = path.parent
    while (root / "__init__.py").is_file() and root != root.parent:
        root = root.parent
    sys.path[:0] = [str(root), str(path.parent)]
    package = path.parent.relative_to(root).parts
    module = ModuleType(".".join([*package, path.stem]))
    module.__file__ = str(path)
    module.__package__ = ".".join(package)
    if not package:
        sys.modules.setdefault(module.__name__, module)
    return module


def forget(statement: ast.stmt, names: dict[str, Any]) -> None:
    """Whatever a failed statement might have changed must not be used with its old value."""
    changed = set(bound_names(statement))
    for node in walk_scope(statement):
        if isinstance(node, (ast.Attribute, ast.Subscript)) and isinstance(node.value, ast.Name):
            is_container = isinstance(names.get(node.value.id), (list, dict, set))
            if is_container or not isinstance(node.ctx, ast.Load):
                changed.add(node.value.id)
    for name in changed:
        names.pop(name, None)


def load(path: Path, tree: ast.Module, scratch: str) -> UsersFile:
    """Runs each top-level statement, and goes on past any that fails. A launch does nothing."""
    from triton.runtime.jit import KernelInterface

    KernelInterface.__getitem__ = lambda *_: lambda *_, **__: None
    file = UsersFile(path, tree, vars(new_module(path)))
    flags = 0
    for statement in tree.body:
        try:
            code = compile(ast.Module([statement], []), path, "exec", flags, dont_inherit=True)
            flags = code.co_flags & __future__.annotations.compiler_flag
            exec(code, file.names)
        except (Exception, SystemExit) as error:
            file.skipped.append((statement.lineno, f"{type(error).__name__}: {error}"))
            forget(statement, file.names)
        keep_compiling(scratch)
    return file


def layers(value: Any) -> list[Any]:
    """An autotuner or heuristics, what it wraps, and so on to the `@triton.jit` function."""
    from triton.runtime.jit import JITFunction, KernelInterface

    found = []
    while isinstance(value, KernelInterface):
        found.append(value)
        if isinstance(value, JITFunction):
            return found
        value = getattr(value, "fn", None)
    return []
