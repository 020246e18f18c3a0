"""What a file's syntax tells without running it."""

from __future__ import annotations

import ast
from collections.abc import Iterator

SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)


class UserError(Exception):
    """Bad input. The message names the cause and the remedy."""


def walk_scope(node: ast.AST) -> Iterator[ast.AST]:
    """As `ast.walk`, but it does not enter the functions and classes that it yields."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, SCOPES):
            pending.extend(ast.iter_child_nodes(node))


def bound_names(node: ast.AST) -> Iterator[str]:
    """The names that a statement binds in its own scope, once for each binding."""
    for part in walk_scope(node):
        if isinstance(part, ast.Name) and not isinstance(part.ctx, ast.Load):
            yield part.id
        elif isinstance(part, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            yield part.name
        elif isinstance(part, ast.alias):
            yield part.asname or part.name.partition(".")[0]


def imported_names(tree: ast.Module) -> dict[str, str]:
    """The full name of what each import binds."""
    names = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                names[alias.asname or top] = alias.name if alias.asname else top
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                name = "jit" if alias.name == "*" and node.module == "triton" else alias.name
                names[alias.asname or name] = f"{node.module}.{name}"
    return names


def jit_names(tree: ast.Module) -> set[str]:
    """The module's names for what it gives to `triton.jit` or to one of its wrappers."""
    imports = imported_names(tree)

    def is_jit(node: ast.AST) -> bool:
        if not isinstance(node, (ast.Name, ast.Attribute)):
            return False
        first, *rest = ast.unparse(node).split(".")
        parts = [*imports.get(first, "").split("."), *rest]
        return parts[0] == "triton" and parts[-1] in ("jit", "autotune", "heuristics")

    names: set[str] = set()
    for node in walk_scope(tree):
        if isinstance(node, ast.FunctionDef):
            if any(is_jit(part) for mark in node.decorator_list for part in ast.walk(mark)):
                names.add(node.name)
        elif isinstance(node, ast.Assign) and any(map(is_jit, ast.walk(node.value))):
            names.update(bound_names(node))
    return names


def is_triton_source(tree: ast.Module, function: str) -> bool:
    """False also where `--fn` names plain Python beside the kernels."""
    kernels = jit_names(tree)
    is_plain = function in set(bound_names(tree)) - kernels or not function.isidentifier()
    return bool(kernels) and not (function and is_plain)
