"""The names that Metal and MLX give a kernel, and those that Slang keeps for itself."""

from __future__ import annotations

import math

from .types import DOUBLE, HALF, INT, LONG, NAMED, OF_DTYPE, UINT, ULONG, Type
from .values import Value, integer, real

_DISPATCHED = "min(dispatch_threads_per_threadgroup, threads_per_grid)"
_VECTORS = """thread_position_in_grid thread_position_in_threadgroup threadgroup_position_in_grid
    threads_per_grid threadgroups_per_grid threads_per_threadgroup"""
_SCALARS = """thread_index_in_simdgroup threads_per_simdgroup thread_index_in_threadgroup
    simdgroup_index_in_threadgroup simdgroups_per_threadgroup"""
_MATH = {
    **{"E": math.e, "LOG2E": 1 / math.log(2), "LOG10E": 1 / math.log(10), "LN2": math.log(2)},
    **{"LN10": math.log(10), "PI": math.pi, "PI_2": math.pi / 2, "PI_4": math.pi / 4},
    **{"1_PI": 1 / math.pi, "2_PI": 2 / math.pi, "2_SQRTPI": 2 / math.sqrt(math.pi)},
    **{"SQRT2": math.sqrt(2), "SQRT1_2": math.sqrt(0.5)},
}
_FLAGS = {"none": 0, "device": 1, "threadgroup": 2, "texture": 4}


def limits(type_: Type) -> dict[str, Value]:
    """The members of `numeric_limits`."""
    if type_.kind == "float":
        digits, exponent = {16: (10, 15), 32: (23, 127), 64: (52, 1023)}[type_.bits]
        largest = (2 - 2.0**-digits) * 2.0**exponent
        numbers = {"max": largest, "lowest": -largest, "min": 2.0 ** (1 - exponent)}
        numbers |= {"epsilon": 2.0**-digits, "infinity": math.inf, "quiet_NaN": math.nan}
        return {name: real(number, type_) for name, number in numbers.items()}
    lowest = -(1 << type_.bits - 1) if type_.kind == "int" else 0
    least = integer(lowest, type_)
    return {"max": integer(lowest - 1, type_), "min": least, "lowest": least}


def mlx_limits(type_: Type) -> dict[str, Value]:
    """The members of MLX's `Limits`, whose extremes for floats are the infinities."""
    finite = limits(type_)
    result = {"finite_max": finite["max"], "finite_min": finite["lowest"]}
    if type_.kind == "float":
        return result | {"max": real(math.inf, type_), "min": real(-math.inf, type_)}
    return result | {"max": finite["max"], "min": finite["min"]}


VALUES = {
    **{name: Value(name, UINT.vector(3)) for name in _VECTORS.split()},
    **{name: Value(name, UINT) for name in _SCALARS.split()},
    "thread_execution_width": Value("threads_per_simdgroup", UINT),
    # The group is launched whole, so that a small grid needs no compile of its own.
    "dispatch_threads_per_threadgroup": Value(_DISPATCHED, UINT.vector(3)),
    "dispatch_simdgroups_per_threadgroup": Value(
        f"(({_DISPATCHED}.x * {_DISPATCHED}.y * {_DISPATCHED}.z - 1) / threads_per_simdgroup + 1)",
        UINT,
    ),
    **{f"mem_flags::mem_{name}": integer(bit, UINT) for name, bit in _FLAGS.items()},
    **{f"{scope}memory_order_relaxed": integer(0) for scope in ("", "memory_order::")},
    **{word: integer(word == "true", OF_DTYPE["bool"]) for word in ("true", "false")},
    **{f"M_{name}_F": real(number) for name, number in _MATH.items()},
    **{f"M_{name}_H": real(number, HALF) for name, number in _MATH.items()},
    **{
        f"M_{name}": Value(repr(n), OF_DTYPE["float32"], is_literal=True)
        for name, n in _MATH.items()
    },
    **{"INFINITY": real(math.inf), "HUGE_VALF": real(math.inf), "NAN": real(math.nan)},
    **{"HUGE_VALH": real(math.inf, HALF), "MAXHALF": limits(HALF)["max"]},
    "MAXFLOAT": limits(OF_DTYPE["float32"])["max"],
    **{
        f"{prefix}_{member.upper()}": limits(type_)[member]
        for prefix, type_ in {"FLT": OF_DTYPE["float32"], "HALF": HALF, "DBL": DOUBLE}.items()
        for member in ("max", "min", "epsilon")
    },
    **{
        f"{prefix}_{member.upper()}": limits(type_)[member]
        for prefix, type_ in {"INT": INT, "UINT": UINT, "LONG": LONG, "ULONG": ULONG}.items()
        for member in ("max", "min")
    },
}

# Functions of Slang's whose meaning is Metal's. The rest are in support.slang.
FLOAT_ONLY = [
    "acos",
    "acosh",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "cos",
    "cosh",
    "cospi",
    "exp",
    "exp2",
    "exp10",
    "log",
    "log2",
    "log10",
    "powr",
    "sin",
    "sinh",
    "sinpi",
    "tan",
    "tanh",
    "tanpi",
]
REAL = [
    "ceil",
    "floor",
    "trunc",
    "sqrt",
    "rsqrt",
    "fabs",
    "fma",
    "fmod",
    "fract",
    "saturate",
    "step",
    "smoothstep",
    "normalize",
    "cross",
    "reflect",
]
NUMERIC = ["abs", "min", "max", "clamp", "min3", "max3", "median3"]
MEASURES = ["dot", "length", "distance"]
TESTS = ["isnan", "isinf", "isfinite"]
SIMD = {
    f"simd_{name}"
    for name in [
        "sum",
        "product",
        "min",
        "max",
        "and",
        "or",
        "xor",
        "broadcast",
        "broadcast_first",
        "shuffle",
        "shuffle_xor",
        "shuffle_up",
        "shuffle_down",
        "shuffle_rotate_up",
        "shuffle_rotate_down",
        "shuffle_and_fill_up",
        "shuffle_and_fill_down",
        "prefix_inclusive_sum",
        "prefix_exclusive_sum",
        "prefix_inclusive_product",
        "prefix_exclusive_product",
        "all",
        "any",
        "is_first",
        "ballot",
        "active_threads_mask",
    ]
}

_SLANG_WORDS = """in inout ref each expand let var func get set this This is as new none no_diff
    sample linear centroid nointerpolation noperspective point line triangle lineadj triangleadj
    vertices indices primitives payload precise uniform groupshared globallycoherent coherent
    volatile restrict readonly writeonly highp mediump lowp layout row_major column_major snorm
    unorm export import module implementing internal public private extension interface property
    associatedtype typealias type_param cbuffer tbuffer syntax semantic attribute_syntax discard
    defer try throw throws catch where dyn some override require param dynamic_uniform functype
    spirv_asm fwd_diff bwd_diff countof sizeof alignof nullptr packoffset register vector matrix
    string String main wg metal wavegrid mem_flags select asfloat asuint bit_cast countbits all any
    firstbithigh firstbitlow reversebits pow printf class enum namespace extern operator"""
_RESERVED = {
    *_SLANG_WORDS.split(),
    *NAMED,
    *VALUES,
    *FLOAT_ONLY,
    *REAL,
    *NUMERIC,
    *MEASURES,
    *TESTS,
}


def is_reserved(name: str) -> bool:
    return name in _RESERVED or name.endswith("_barrier") or name in SIMD


_KEYWORDS = """break case const constant constexpr continue decltype default device do else false
    for if inline return signed sizeof static static_assert struct switch template thread
    threadgroup true typedef typename unsigned using volatile while and or not xor"""


def is_keyword(name: str) -> bool:
    """In Metal."""
    return name in NAMED or name in _KEYWORDS.split()
