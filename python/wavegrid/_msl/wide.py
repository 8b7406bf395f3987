"""Vectors that are read or written through a pointer into an array of their components."""

from __future__ import annotations

from . import operators, pointers, support
from .context import Context
from .tokens import Refusal
from .values import Value, convert


def follow(context: Context, pointer: Value) -> Value:
    """Any pointer's target. If it is wide, it can be assigned whole, but is no variable."""
    type_ = pointers.target_of(pointer)
    if type_.kind == "array" or not pointers.is_wide(pointer):
        return pointers.follow(pointer)
    array = pointers.fixed_root(pointer).text
    text = support.call(context, "load_vector", type_, [pointer.text], ARRAY=array)
    return Value(text, type_, through=pointer)


def assign(context: Context, target: Value, symbol: str, value: Value, repeatable: bool) -> Value:
    pointer = target.through
    if pointer is None or not pointers.root_of(pointer).writable:
        return operators.assign(target, symbol, value, repeatable)
    if symbol != "=":
        if not repeatable:
            raise Refusal(f"`{symbol}` on a vector is not supported where its pointer has effects")
        value = operators.binary(target, symbol[:-1], value)
    texts = [pointer.text, convert(value, target.type).bare]
    array = pointers.root_of(pointer).text
    return Value(
        support.call(context, "store_vector", target.type, texts, ARRAY=array), target.type
    )
