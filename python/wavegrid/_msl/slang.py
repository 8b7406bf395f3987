"""Calls of Slang's own functions, and the types of their results where those are plain."""

from __future__ import annotations

from . import pointers
from .context import Context
from .types import UINT, UNKNOWN, Type
from .values import Value
from .vocabulary import FLOAT_ONLY, MEASURES, NUMERIC, REAL, SIMD, TESTS

# Metal's functions that Slang has too, and so can apply to a type that only it knows.
SHARED = {*FLOAT_ONLY, *REAL, *NUMERIC, *MEASURES, *TESTS, *SIMD}
SHARED |= {"all", "any", "pow", "fmin", "fmax"}

_KEEP_TYPE = {
    *(f"WaveActive{op}" for op in ("Sum", "Product", "Min", "Max", "BitAnd", "BitOr", "BitXor")),
    *("WavePrefixSum", "WavePrefixProduct", "WaveReadLaneAt", "WaveReadLaneFirst"),
}
_COUNTS = ("WaveGetLaneCount", "WaveGetLaneIndex", "WaveActiveCountBits", "WavePrefixCountBits")
_KEEP_FLOATS = ("lerp", "frac", "rcp", "mad", "degrees", "radians")


def _result(name: str, arguments: list[Value]) -> Type:
    types = [argument.type for argument in arguments]
    if name in _COUNTS:
        return UINT
    if not types:
        return UNKNOWN
    first = types[0]
    if name in _KEEP_TYPE and first.is_number and first.kind != "bool":
        return first
    if name in _KEEP_FLOATS and first.kind == "float" and set(types) == {first}:
        return first
    if name == "transpose" and first.is_matrix:
        return Type("opaque", f"{first.name[:-3]}{first.name[:-4:-1]}")
    return UNKNOWN


def call(context: Context, callee: str, arguments: list[Value]) -> Value:
    context.effects += 1
    text = f"{callee}({', '.join(map(pointers.for_slang, arguments))})"
    return Value(text, _result(callee, arguments))
