"""The parts of MSL and C++ that are refused by name, and what to write instead."""

from __future__ import annotations

import re

from .tokens import Refusal, Token

_REASONS = {
    r"bfloat\w*": "there is no bfloat16; use `half` or `float`",
    r"complex(64_t|_t)?": "use a `float2`",
    r"(make_filled_)?simdgroup_(matrix|\w+8x8|load|store|multiply\w*|event)": (
        "there are no SIMD-group matrices; multiply tiles in `threadgroup` memory"
    ),
    r"matrix": "name the type, such as `float4x4`",
    r"packed_[a-z]+[234]": "load the components one by one",
    r"(texture|depth)(\dd|cube|_buffer)\w*|sampler|imageblock": "a custom kernel takes only arrays",
    r"quad_\w+|\w*quadgroup\w*": "use the `simd_` functions",
    r"mpp|mlx|tensor|steel": "neither Metal's tensors nor MLX's own kernels are there",
    r"atomic_(bool|thread_fence)|memory_order_(acquire|release|acq_rel|seq_cst)": (
        "atomics are relaxed, and on numbers"
    ),
    r"frexp|ldexp|modf|sincos|ilogb|nextafter|isnormal|is(un)?ordered|(length|distance)_squared"
    r"|faceforward|refract|f(min|max|median)3|absdiff|(add|sub|mad)sat|r?hadd|(mul|mad)(hi|24)"
    r"|rotate|(extract|insert)_bits|(un)?pack_\w+_to_\w+|elem_to_loc_\w+": "write it in `header`",
    r"grid_(origin|size)": "use `threads_per_grid`",
    r"nullptr|NULL": "a pointer always points into one array",
    r"array": "declare it as `T name[N]`",
    r"class|union|operator|this|virtual|friend|public|private": "a `struct` holds only data",
    r"enum": "use `constexpr int`",
    r"namespace": "leave the names global",
    r"kernel|vertex|fragment": "`source` is the body of the one kernel",
    r"goto|try|throw|new|delete|asm|extern|dynamic_cast|typeid|alignof": "Metal has none either",
}


def refuse_if_listed(name: str, token: Token) -> None:
    """Call it only for a name that the user has not declared."""
    for pattern, reason in _REASONS.items():
        if re.fullmatch(pattern, name):
            raise Refusal(f"`{name}` is not supported: {reason}", token)
