"""Triton declares no types, so a parameter is a pointer if it is the base of a load or a store."""

from __future__ import annotations

import ast
from typing import Any

from .loading import layers

#: Each takes an address first.
ACCESSES = ("load", "store", "make_block_ptr", "make_tensor_descriptor")
#: Each gives its first argument, in another shape or with a promise.
VIEWS = (
    *("multiple_of", "max_contiguous", "max_constancy", "broadcast_to", "expand_dims"),
    *("reshape", "ravel", "trans", "permute", "view", "to", "cast"),
)

Terms = tuple[str, ...]


def joined(sums: list[Terms]) -> Terms:
    return tuple(dict.fromkeys(name for terms in sums for name in terms))


def resolve(node: ast.expr, names: dict[str, Any]) -> Any:
    """What a dotted name stands for, or None."""
    if isinstance(node, ast.Attribute):
        return getattr(resolve(node.value, names), node.attr, None)
    return names.get(node.id) if isinstance(node, ast.Name) else None


class Body:
    """One `@triton.jit` function, without regard to the order of its statements."""

    def __init__(self, function: Any, known: dict[Any, Body]) -> None:
        known[function] = self
        self.known = known
        self.names = function.fn.__globals__
        self.function = function
        self.parameters = [p.name for p in function.params if not p.is_constexpr]
        self.nodes = list(ast.walk(function.parse()))
        self.returns = [n.value for n in self.nodes if isinstance(n, ast.Return) and n.value]
        self.values: dict[str, list[ast.expr]] = {}
        self.sums: dict[str, list[Terms]] = {}
        types = {p.name: p.annotation_type for p in function.params if not p.is_constexpr}
        self.pointers = {name for name, type_ in types.items() if type_.startswith("*")}
        self.candidates = self.pointers | {name for name, type_ in types.items() if not type_}
        for node in self.nodes:
            if isinstance(node, ast.Assign):
                for target in node.targets:
                    self.assign(target, node.value)
            elif isinstance(node, ast.AnnAssign) and node.value:
                self.assign(node.target, node.value)
        self.choose_pointers()

    def assign(self, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Name):
            self.values.setdefault(target.id, []).append(value)
        elif isinstance(target, ast.Tuple):
            parts = value.elts if isinstance(value, ast.Tuple) else [value] * len(target.elts)
            for name, part in zip(target.elts, parts):
                self.assign(name, part)

    def callee(self, call: ast.Call) -> Body | None:
        stack = layers(resolve(call.func, self.names))
        return self.known.get(stack[-1]) or Body(stack[-1], self.known) if stack else None

    def called_name(self, call: ast.Call) -> str:
        own = call.func.attr if isinstance(call.func, ast.Attribute) else ""
        return str(getattr(resolve(call.func, self.names), "__name__", own))

    def addresses(self, call: ast.Call) -> list[ast.expr]:
        keywords = {keyword.arg: keyword.value for keyword in call.keywords}
        if callee := self.callee(call):
            keywords.update(zip(callee.function.arg_names, call.args))
            return [value for name, value in keywords.items() if name in callee.pointers]
        name = self.called_name(call)
        if name not in ACCESSES and not name.startswith("atomic_"):
            return []
        return call.args[:1] or [keywords[k] for k in ("pointer", "base") if k in keywords]

    def terms_of_name(self, name: str) -> list[Terms]:
        if name not in self.sums:
            # `p = p + step` moves a pointer, and gives it no other origin.
            self.sums[name] = [(name,)]
            sums = [s for v in self.values.get(name, []) for s in self.terms(v) if name not in s]
            own = [(name,)] if name in self.candidates else []
            self.sums[name] = list(dict.fromkeys(own + sums))
        return self.sums[name]

    def terms(self, node: ast.expr) -> list[Terms]:
        """For each value that `node` may choose, the parameters that are terms of that sum."""
        choices: list[ast.expr] = []
        if isinstance(node, ast.Name):
            return self.terms_of_name(node.id)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            left, right = self.terms(node.left), self.terms(node.right)
            return [joined([one, *right]) for one in left] or right
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
            choices = [node.left]
        elif isinstance(node, ast.Subscript):
            choices = [node.value]
        elif isinstance(node, ast.IfExp):
            choices = [node.body, node.orelse]
        elif isinstance(node, ast.Call) and self.called_name(node) == "where":
            choices = node.args[1:]
        elif isinstance(node, ast.Call) and self.called_name(node) in VIEWS:
            is_method = resolve(node.func, self.names) is None
            choices = [getattr(node.func, "value", node.func)] if is_method else node.args[:1]
        elif isinstance(node, ast.Call) and self.callee(node):
            return [joined([sum_ for argument in node.args for sum_ in self.terms(argument)])]
        return [sum_ for choice in choices for sum_ in self.terms(choice)]

    def numbers(self) -> set[str]:
        """The names that are multiplied, divided or compared, as no pointer is."""
        operands: list[ast.expr] = []
        for node in self.nodes:
            if isinstance(node, ast.BinOp) and not isinstance(node.op, (ast.Add, ast.Sub)):
                operands += [node.left, node.right]
            elif isinstance(node, ast.Compare) and not isinstance(node.ops[0], (ast.Is, ast.IsNot)):
                operands += [node.left, *node.comparators]
        return {operand.id for operand in operands if isinstance(operand, ast.Name)}

    def choose_pointers(self) -> None:
        sums = [
            kept
            for node in self.nodes
            if isinstance(node, ast.Call)
            for address in self.addresses(node)
            for terms in self.terms(address)
            if (kept := [name for name in terms if name in self.candidates])
        ]
        numbers = self.numbers()
        # Each sum has one pointer, and an offset tends to be shared between several.
        uses = {name: sum(name in terms for terms in sums) for name in self.parameters}
        for terms in sorted(sums, key=len):
            if self.pointers.isdisjoint(terms):
                best = min(terms, key=lambda n: ("ptr" not in n.lower(), n in numbers, uses[n] > 2))
                self.pointers.add(best)


def analyse(function: Any) -> Body:
    return Body(function, {})
