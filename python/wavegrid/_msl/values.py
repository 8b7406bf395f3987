"""Adapted expressions. Every conversion is spelled out, since Slang's own are not C++'s."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace

from .tokens import Refusal
from .types import BOOL, DOUBLE, FLOAT, HALF, INT, LONG, UINT, ULONG, VOTE, Type


@dataclass(frozen=True)
class Root:
    """A buffer or variable. A pointer is an offset into one that is known when compiling."""

    text: str
    type: Type  # of the whole; an array of 0 for a buffer
    is_global: bool = False
    writable: bool = True
    holds_bytes: bool = False  # bools, as NumPy stores them


@dataclass
class Value:
    text: str  # of a pointer or an array, the offset
    type: Type
    constant: int | None = None
    root: Root | None = None  # what a pointer points into, or a variable lies in
    offset: str = "0"  # of a variable in its root
    writable: bool = False
    is_literal: bool = False  # a float without a suffix, which keeps its digits as a double
    through: Value | None = None  # the pointer to a vector that is made of an array's scalars
    level: int = 0  # the precedence of its outermost operator

    @property
    def bare(self) -> str:
        """For where no operator is beside it."""
        return self.text[1:-1] if self.level else self.text

    @property
    def is_pointer(self) -> bool:
        return self.type.target is not None


def variable(root: Root) -> Value:
    if root.type.kind == "array":
        return Value("0", root.type, root=root)
    return Value(root.text, root.type, root=root, writable=root.writable)


def integer(number: int, type_: Type = INT) -> Value:
    if type_ == BOOL:
        return Value("true" if number else "false", BOOL, int(number != 0))
    lowest = -(1 << type_.bits - 1) if type_.kind == "int" else 0
    number = (number - lowest) % (1 << type_.bits) + lowest
    suffix = {INT: "", UINT: "u", LONG: "ll", ULONG: "ull"}.get(type_)
    if suffix is None:
        text = f"{type_}({number})"
    elif number == lowest < 0:
        text = f"({number + 1}{suffix} - 1{suffix})"
    else:
        text = f"({number}{suffix})" if number < 0 else f"{number}{suffix}"
    return Value(text, type_, number)


def real(number: float, type_: Type = FLOAT) -> Value:
    if not math.isfinite(number):
        text = "asfloat(0x7fc00000u)" if math.isnan(number) else f"({'-' * (number < 0)}1.#INF)"
        return convert(Value(text, FLOAT), type_)
    text = f"{number!r}l" if type_ == DOUBLE else repr(number)
    return Value(f"half({text})" if type_ == HALF else f"({text})" if number < 0 else text, type_)


_INTEGER = re.compile(r"(0x[0-9a-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(u?l{0,2}|l{1,2}u)")
_REAL = re.compile(
    r"(0x[0-9a-f]*\.?[0-9a-f]*p[-+]?\d+|(?:\d+\.\d*|\.\d+|\d+(?=e))(?:e[-+]?\d+)?)(.*)"
)


def literal(spelling: str) -> Value:
    text = spelling.lower().replace("'", "")
    if match := _INTEGER.fullmatch(text):
        digits, suffix = match.groups()
        number = int(digits, 8 if digits.isdigit() and digits[0] == "0" else 0)
        for type_ in (INT, UINT, LONG, ULONG):
            is_signed = type_.kind == "int"
            allowed = "u" not in suffix if is_signed else "u" in suffix or digits[0] == "0"
            fits = number < 1 << type_.bits - is_signed
            if allowed and fits and type_.bits >= (64 if "l" in suffix else 32):
                return integer(number, type_)
        raise Refusal(f"`{spelling}` is too large for any integer")
    match = _REAL.fullmatch(text)
    if not match or match[2] not in ("", "f", "h", "l") or match[1].startswith(("0xp", "0x.p")):
        raise Refusal(f"`{spelling}` is not a supported number")
    try:
        amount = float.fromhex(match[1]) if text.startswith("0x") else float(match[1])
    except OverflowError:
        amount = math.inf
    value = real(amount, {"h": HALF, "l": DOUBLE}.get(match[2], FLOAT))
    return replace(value, is_literal=not match[2] and math.isfinite(amount))


def read(value: Value) -> Value:
    """The value as an operand, which is no longer a variable."""
    if value.is_pointer:
        raise Refusal(f"a pointer (`{value.type}`) is used where a value is needed")
    if value.root and value.root.holds_bytes:
        return Value(f"(uint({value.text}) != 0u)", BOOL, level=1)
    return replace(value, root=None, writable=False) if value.root else value


def convert(value: Value, type_: Type) -> Value:
    value = read(value)
    source = value.type
    if source == type_ or not type_.name:
        return value
    if type_.is_matrix and source.is_number and value.constant != 0:
        raise Refusal(
            f"one number fills a `{type_}` in Slang and only its diagonal in Metal; give them all"
        )
    if value.constant is not None and type_.is_integer and type_.lanes == 1:
        return integer(value.constant, type_)
    if source == ULONG and type_.kind == "float" and type_.lanes == 1:
        # Slang converts it as signed wherever it can work out its value.
        if value.constant is not None:
            return real(float(value.constant), type_)
        instruction = f"result:$${type_} = OpConvertUToF $({value.bare})"
        return Value(f"{type_}(spirv_asm {{ {instruction} }})", type_)
    if value.is_literal and type_.scalar == DOUBLE:
        value = Value(re.sub(r"(?<=\d)(?=\)*$)", "l", value.text), DOUBLE, level=value.level)
    elif source == VOTE and type_.is_integer and type_.bits <= 32:
        value = Value(f"{value.text}.lanes.bits.x", UINT)
    elif "opaque" not in (source.kind, type_.kind):
        if not (source.is_number and type_.is_number and source.lanes in (1, type_.lanes)):
            raise Refusal(f"`{source}` does not convert to `{type_}`")
        if source.lanes != type_.lanes:
            value = convert(value, type_.scalar)
        elif source.kind == "int" and type_.kind == "uint" and source.bits < type_.bits:
            wide = replace(type_, kind="int", name=type_.name[1:])  # extends the sign
            value = convert(value, wide)
    return Value(f"{type_}({value.bare})", type_)


def zero(type_: Type) -> str:
    return convert(integer(0), type_).bare if type_.is_number else "{}"


def constant_of(value: Value, what: str) -> int:
    if value.constant is None:
        raise Refusal(f"{what} must be an integer that is known when compiling")
    return value.constant
