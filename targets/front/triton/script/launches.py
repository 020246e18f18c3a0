"""The arguments that the user's file launches a kernel with, as far as its text tells."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .loading import UsersFile, layers
from .pointers import resolve
from .syntax import bound_names, walk_scope

#: The value of an argument that is only known when the program runs.
UNKNOWN = object()


@dataclass
class Launch:
    line: int
    arguments: dict[str, Any]
    #: It has `*args` or `**kwargs`, which may give any other.
    is_open: bool


class Scope:
    """The names at a launch. One that is bound more than once has no known value."""

    def __init__(self, file: UsersFile, node: ast.AST, outer: Scope | None) -> None:
        self.file = file
        self.outer = outer
        body = getattr(node, "body", [])
        self.body: list[ast.AST] = body if isinstance(body, list) else [body]
        self.bindings = Counter(name for part in self.body for name in bound_names(part))
        self.values: dict[str, ast.expr] = {}
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
            self.add_parameters(node.args)
        for part in self.nodes():
            if isinstance(part, (ast.Assign, ast.AnnAssign)) and part.value:
                for target in part.targets if isinstance(part, ast.Assign) else [part.target]:
                    if isinstance(target, ast.Name):
                        self.values[target.id] = part.value

    def add_parameters(self, given: ast.arguments) -> None:
        self.bindings.update(node.arg for node in ast.walk(given) if isinstance(node, ast.arg))
        positional = reversed([*given.posonlyargs, *given.args])
        for parameter, default in (
            *zip(positional, reversed(given.defaults)),
            *zip(given.kwonlyargs, given.kw_defaults),
        ):
            if default:
                self.values[parameter.arg] = default

    def nodes(self) -> Iterator[ast.AST]:
        return (node for part in self.body for node in walk_scope(part))

    def __getitem__(self, name: str) -> Any:
        if name not in self.bindings:
            return self.outer[name] if self.outer else self.file.names[name]
        if self.bindings[name] == 1 and name in self.values:
            if self.outer is None and name in self.file.names:
                return self.file.names[name]
            return self.evaluate(self.values[name])
        value = self.file.names.get(name) if self.outer is None else None
        if callable(value) or isinstance(value, type(ast)):
            return value
        raise NameError(name)

    def evaluate(self, node: ast.expr) -> Any:
        scope: Any = self
        return eval(compile(ast.Expression(node), "", "eval"), {}, scope)

    def value_of(self, node: ast.expr) -> Any:
        try:
            return self.evaluate(node)
        except Exception:
            return UNKNOWN


def launches_of(function: Any, wanted: set[str], file: UsersFile) -> list[Launch]:
    """Each `kernel[grid](...)`, with those of its arguments that are `wanted`."""
    found = []
    pending = [Scope(file, file.tree, None)]
    while pending:
        scope = pending.pop()
        for node in scope.nodes():
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)):
                pending.append(Scope(file, node, scope))
            if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Subscript):
                continue
            if function not in layers(resolve(node.func.value, file.names)):
                continue
            given: dict[str | None, ast.expr] = {}
            for name, argument in zip(function.arg_names, node.args):
                if isinstance(argument, ast.Starred):
                    given[None] = argument
                    break
                given[name] = argument
            given.update((keyword.arg, keyword.value) for keyword in node.keywords)
            values = {name: scope.value_of(given[name]) for name in wanted if name in given}
            found.append(Launch(node.lineno, values, None in given))
    return sorted(found, key=lambda launch: launch.line)
