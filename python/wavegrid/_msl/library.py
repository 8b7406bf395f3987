"""Calls of Metal's standard library and MLX's helpers."""

from __future__ import annotations

from functools import reduce

from . import atomics, pointers, slang, support
from .context import Context
from .operators import binary
from .tokens import Refusal
from .types import BOOL, DOUBLE, FLOAT, INT, UINT, VOID, VOTE, Type, common, promoted
from .values import Value, convert, integer
from .vocabulary import FLOAT_ONLY, MEASURES, NUMERIC, REAL, SIMD, TESTS, limits

# The functions of support.slang, with their counts of arguments.
_OWN_REAL = {
    **dict.fromkeys(["rint", "round", "sign", "signbit", "log1p", "expm1"], 1),
    **dict.fromkeys(["fmin", "fmax", "fmod", "copysign", "fdim", "divide", "pow"], 2),
    "mix": 3,
}
_OWN_BITS = ("popcount", "clz", "ctz", "reverse_bits")
_NO_DOUBLES = (*FLOAT_ONLY, "pow", "log1p", "expm1")


def _count(name: str, arguments: list[Value], *allowed: int) -> None:
    if len(arguments) not in allowed:
        wanted = " or ".join(map(str, allowed))
        raise Refusal(f"`{name}` takes {wanted} arguments, and got {len(arguments)}")


def _shared_type(name: str, arguments: list[Value]) -> Type:
    if not arguments:
        raise Refusal(f"`{name}` needs arguments")
    type_ = reduce(lambda a, b: a if a == b else common(a, b), (a.type for a in arguments))
    if not type_.is_number:
        what = f"`{type_}`" if str(type_) else "what a function of Slang's returns; cast it"
        raise Refusal(f"`{name}` takes numbers, and not {what}")
    return type_


def _plain(name: str, arguments: list[Value], type_: Type, result: Type) -> Value:
    return Value(f"{name}({', '.join(convert(a, type_).bare for a in arguments)})", result)


def _own(context: Context, name: str, arguments: list[Value], type_: Type) -> Value:
    text = support.call(context, name, type_, [convert(a, type_).bare for a in arguments])
    return Value(text, BOOL.vector(type_.lanes) if name == "signbit" else type_)


def _real(context: Context, name: str, arguments: list[Value]) -> Value:
    type_ = _shared_type(name, arguments)
    if name == "sign" and type_.kind == "int":  # only Slang has it
        _count(name, arguments, 1)
        return _own(context, name, arguments, promoted(type_))
    if type_.is_integer:
        type_ = FLOAT.vector(type_.lanes)
    if type_.scalar == DOUBLE and name in _NO_DOUBLES:
        raise Refusal(f"`{name}` is not supported on `double`, as on Vulkan; cast to `float`")
    if name == "fract":
        _count(name, arguments, 1)
        return _own(context, name, [*arguments, limits(type_.scalar)["epsilon"]], type_)
    if name in _OWN_REAL:
        _count(name, arguments, _OWN_REAL[name])
        return _own(context, name, arguments, type_)
    result = BOOL.vector(type_.lanes) if name in TESTS else type_
    return _plain(name, arguments, type_, type_.scalar if name in MEASURES else result)


def _numeric(context: Context, name: str, arguments: list[Value]) -> Value:
    type_ = _shared_type(name, arguments)
    type_ = promoted(type_) if type_ == BOOL else type_
    if name == "abs" and type_.kind == "uint":
        _count(name, arguments, 1)
        return convert(arguments[0], type_)
    if name in ("min", "max"):
        _count(name, arguments, 2)
        if type_.kind == "float":  # Metal's pass over a NaN
            return _own(context, f"f{name}", arguments, type_)
        first, second = (convert(argument, type_).constant for argument in arguments)
        if first is not None and second is not None:
            return integer(min(first, second) if name == "min" else max(first, second), type_)
    return _plain(name, arguments, type_, type_)


def _simd(name: str, arguments: list[Value]) -> Value:
    if name in ("simd_all", "simd_any", "simd_is_first"):
        return _plain(name, arguments, BOOL, BOOL)
    if name in ("simd_ballot", "simd_active_threads_mask"):
        return _plain(name, arguments, BOOL, VOTE)
    data = 2 if "fill" in name else 1
    type_ = _shared_type(name, arguments[:data])
    # Waves of narrow integers are an optional feature, and 32 bits give the same low bits.
    is_narrow = type_.is_integer and type_.bits < 32
    carried = INT.vector(type_.lanes) if is_narrow else type_
    texts = [convert(a, carried if i < data else UINT).bare for i, a in enumerate(arguments)]
    result = Value(f"{name}({', '.join(texts)})", carried)
    return result if type_ == BOOL else convert(result, type_)


def _select(context: Context, arguments: list[Value]) -> Value:
    """Metal's is (otherwise, chosen, condition), and Slang's the reverse. The types tell which."""
    _count("select", arguments, 3)
    first, middle, last = (argument.type for argument in arguments)
    if last.kind != "bool" and middle.kind != "bool" and first.kind == "bool":
        arguments = arguments[::-1]
    elif last.kind != "bool" and first.kind == "opaque":
        raise Refusal("cast the condition of `select` to `bool`: Metal has it last, Slang first")
    if any(argument.type.kind == "opaque" for argument in arguments[:2]):
        return slang.call(context, "select", arguments[::-1])
    type_ = _shared_type("select", arguments[:2])
    type_ = type_.vector(max(type_.lanes, arguments[2].type.lanes))
    condition = convert(arguments[2], BOOL.vector(type_.lanes))
    otherwise, chosen = (convert(argument, type_).bare for argument in arguments[:2])
    return Value(f"select({condition.bare}, {chosen}, {otherwise})", type_)


def _elem_to_loc(context: Context, arguments: list[Value]) -> Value:
    _count("elem_to_loc", arguments, 4)
    element, shape, strides, axes = arguments
    roots = [pointers.fixed_root(array) for array in (shape, strides) if array.is_pointer]
    if len(roots) != 2 or not all(root.is_global and root.type.target for root in roots):
        raise Refusal("`elem_to_loc` needs a shape and strides that are inputs or constants")
    texts = [convert(element, UINT).bare, shape.text, strides.text, convert(axes, INT).bare]
    names = {"SHAPE": roots[0].text, "STRIDES": roots[1].text}
    return Value(support.call(context, "elem_to_loc", INT, texts, **names), INT)


def _ceildiv(context: Context, arguments: list[Value]) -> Value:
    _count("ceildiv", arguments, 2)
    count, size = arguments
    if count.constant is not None and size.constant is not None:
        result = binary(binary(binary(count, "+", size), "-", integer(1)), "/", size)
    else:
        result = _own(context, "ceildiv", arguments, promoted(_shared_type("ceildiv", arguments)))
    return convert(result, count.type)


def call(context: Context, name: str, arguments: list[Value]) -> Value | None:
    """Returns None if the library has no such function."""
    typed = arguments[: 2 if "fill" in name else 1] if name in SIMD else arguments
    if name in slang.SHARED and any(argument.type.kind == "opaque" for argument in typed):
        is_vote = name in ("simd_all", "simd_any", "simd_ballot")
        return _simd(name, arguments) if is_vote else slang.call(context, name, arguments)
    if name in _OWN_REAL or name in (*FLOAT_ONLY, *REAL, *MEASURES, *TESTS):
        return _real(context, name, arguments)
    if name in NUMERIC:
        return _numeric(context, name, arguments)
    if name in SIMD:
        return _simd(name, arguments)
    if name in _OWN_BITS:
        _count(name, arguments, 1)
        type_ = _shared_type(name, arguments)
        if name == "popcount" and type_.is_integer and type_.bits == 64:
            halves = [arguments[0], binary(arguments[0], ">>", integer(32))]
            low, high = (_own(context, name, [half], UINT.vector(type_.lanes)) for half in halves)
            return convert(binary(low, "+", high), type_)
        if not type_.is_integer or type_.bits > 32:
            raise Refusal(f"`{name}` is not supported on `{type_}`")
        return _own(context, name, arguments, type_)
    if name in ("threadgroup_barrier", "simdgroup_barrier"):
        _count(name, arguments, 1)
        return Value(f"{name}(mem_flags({convert(arguments[0], UINT).bare}))", VOID)
    if name in ("all", "any"):
        return _plain(name, arguments, BOOL.vector(_shared_type(name, arguments).lanes), BOOL)
    if name == "select":
        return _select(context, arguments)
    if name == "elem_to_loc":
        return _elem_to_loc(context, arguments)
    if name == "ceildiv":
        return _ceildiv(context, arguments)
    return atomics.call(context, name, arguments)
