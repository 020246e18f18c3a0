"""JAX, under `jit`. A divisor that is a Python number is compiled in."""

from typing import Any

import jax
import jax.numpy as jnp

jax.config.update("jax_enable_x64", True)


def wrap(function: Any) -> Any:
    traced = jax.jit(function)
    by_constant = jax.jit(lambda a, b: function(a, jnp.asarray(b, a.dtype)), static_argnums=1)
    return lambda a, b: (by_constant if type(b) in (int, float) else traced)(a, b)


floormod = wrap(jnp.remainder)
floordiv = wrap(jnp.floor_divide)
truncmod = wrap(jnp.fmod)
truncdiv = wrap(jax.lax.div)
