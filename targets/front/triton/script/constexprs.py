"""Each set of `constexpr` values and options that the user compiles a kernel with."""

from __future__ import annotations

import ast
from typing import Any

from .launches import UNKNOWN, launches_of
from .loading import UsersFile
from .syntax import UserError

#: What a launch may give beside the parameters, and changes the code.
OPTIONS = ("num_warps", "num_stages", "num_ctas", "maxnreg", "enable_fp_fusion", "debug")

Setting = dict[str, Any]


def parse_constant(text: str, file: UsersFile) -> Any:
    """A Python expression in the file's scope, such as `tl.int32`. Any other word is a string."""
    try:
        return eval(text, {"true": True, "false": False, **file.names})
    except Exception as error:
        if text.isidentifier():
            return text
        raise UserError(f"--constant: '{text}' is no Python value: {error}") from error


def from_launches(function: Any, wanted: set[str], file: UsersFile) -> list[Setting]:
    settings = []
    for launch in launches_of(function, wanted, file):
        hidden = [p.name for p in function.params if p.name in wanted and launch.is_open]
        settings.append({**dict.fromkeys(hidden, UNKNOWN), **launch.arguments})
    return settings or [{}]


def with_layer(layer: Any, setting: Setting, given: Setting) -> list[Setting]:
    """What an autotuner or heuristics pass on to the function that they wrap."""
    if hasattr(layer, "configs"):
        return [{**setting, **config.all_kwargs()} for config in layer.configs]
    setting = dict(setting)
    for name, heuristic in getattr(layer, "values", {}).items():
        known = {key: value for key, value in {**setting, **given}.items() if value is not UNKNOWN}
        try:
            setting[name] = heuristic(known)
        except Exception:
            setting[name] = UNKNOWN
    return [setting]


def shown(value: Any) -> str:
    value = getattr(value, "value", value)
    try:
        return repr(ast.literal_eval(repr(value)))
    except (ValueError, SyntaxError):
        return str(getattr(value, "__name__", value))


def settings_of(stack: list[Any], constants: dict[str, str], file: UsersFile) -> list[Setting]:
    """`stack` is the function's `layers`, and `constants` is all that `--constant` gives."""
    function = stack[-1]
    constexprs = [p.name for p in function.params if p.is_constexpr]
    wanted = [*constexprs, *OPTIONS]
    given = {
        name: parse_constant(text, file)
        for name, text in constants.items()
        if name in wanted or name in function.arg_names
    }
    defaults = {p.name: p.default for p in function.params if p.is_constexpr and p.has_default}
    settings = from_launches(function, set(wanted), file)
    for layer in stack[:-1]:
        settings = [more for setting in settings for more in with_layer(layer, setting, given)]
    distinct = {}
    for setting in settings:
        merged = {**defaults, **setting, **given}
        missing = [n for n in wanted if merged.get(n, n in OPTIONS or UNKNOWN) is UNKNOWN]
        if missing:
            raise UserError(
                file.with_skipped(
                    f"{file.path.name}:{function.fn.__code__.co_firstlineno}: the file does not "
                    f"fix the value of {' and '.join(missing)} in {function.__name__}: add "
                    + " ".join(f"--constant {name}=VALUE" for name in missing)
                )
            )
        kept = {name: merged[name] for name in wanted if name in merged}
        distinct[repr(kept)] = kept
    return list(distinct.values())
