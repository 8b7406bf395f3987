"""C++'s operators. Integer constants are folded, since they size arrays and choose branches."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import replace

from . import pointers
from .tokens import Refusal
from .types import BOOL, INT, LONG, OF_DTYPE, ULONG, UNKNOWN, Type, common, pointer_to, promoted
from .values import Value, convert, integer, read

_ROWS = ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"]
LEVELS = {symbol: level for level, row in enumerate(_ROWS, 2) for symbol in row.split()}
ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=")

# Vulkan leaves `%` undefined where either side is negative.
REMAINDER = "T __remainder<T : IArithmetic>(T a, T b) { return a - a / b * b; }"


def _quotient(left: int, right: int) -> int:
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


_COMPARISONS: dict[str, Callable[[int, int], int]] = {
    **{"==": operator.eq, "!=": operator.ne, "<": operator.lt},
    **{">": operator.gt, "<=": operator.le, ">=": operator.ge},
}
_FOLDS: dict[str, Callable[[int, int], int]] = {
    **_COMPARISONS,
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": _quotient},
    **{"&": operator.and_, "|": operator.or_, "^": operator.xor},
    **{"%": lambda a, b: a - _quotient(a, b) * b, "<<": operator.lshift, ">>": operator.rshift},
}


def _joined(left: Value, symbol: str, right: Value, type_: Type) -> Value:
    level = LEVELS[symbol]
    chains = left.level == level and symbol not in _COMPARISONS
    return Value(
        f"({left.bare if chains else left.text} {symbol} {right.text})", type_, level=level
    )


def _operand_type(left: Value, symbol: str, right: Value) -> Type:
    if symbol in ("<<", ">>") and left.type.is_integer and left.type.lanes >= right.type.lanes:
        return promoted(left.type)
    return common(left.type, right.type)


def _logical(left: Value, symbol: str, right: Value) -> Value:
    if UNKNOWN in (left.type, right.type):
        return _joined(read(left), symbol, read(right), UNKNOWN)
    type_ = BOOL.vector(max(left.type.lanes, right.type.lanes))
    left, right = convert(left, type_), convert(right, type_)
    if type_.lanes > 1:
        return _joined(left, symbol[0], right, type_)
    if left.constant is not None:
        return left if left.constant == (symbol == "||") else right
    return _joined(left, symbol, right, BOOL)


def _with_pointer(left: Value, symbol: str, right: Value) -> Value:
    if symbol == "+" and not left.is_pointer:
        left, right = right, left
    if symbol in ("+", "-") and not right.is_pointer:
        return pointers.moved(left, symbol, right)
    if symbol != "-" and symbol not in _COMPARISONS:
        raise Refusal(f"`{symbol}` does not apply to a pointer")
    pointers.shared_root(left, right)
    result = binary(Value(left.text, INT), symbol, Value(right.text, INT))
    size = pointers.stride(left)
    return binary(result, "/", integer(size)) if symbol == "-" and size > 1 else result


def _with_matrix(left: Value, symbol: str, right: Value) -> Value:
    matrix, other = (left, right) if left.type.is_matrix else (right, left)
    if symbol == "*" and not (other.type.is_number and other.type.lanes == 1):
        raise Refusal(
            "`*` on a matrix is a product in Metal and not in Slang; use `mul`, with the operands "
            "swapped for Metal's meaning"
        )
    return _joined(
        read(left), symbol, read(right), UNKNOWN if symbol in _COMPARISONS else matrix.type
    )


def binary(left: Value, symbol: str, right: Value) -> Value:
    if left.is_pointer or right.is_pointer:
        return _with_pointer(left, symbol, right)
    if symbol in ("&&", "||"):
        return _logical(left, symbol, right)
    if left.type.is_matrix or right.type.is_matrix:
        return _with_matrix(left, symbol, right)
    type_ = _operand_type(left, symbol, right)
    left, right = convert(left, type_), convert(right, type_)
    result = BOOL.vector(type_.lanes) if symbol in _COMPARISONS and type_.is_number else type_
    if left.constant is not None and right.constant is not None:
        if symbol in ("<<", ">>"):
            right = integer(right.constant % type_.bits)  # as Metal defines it
        if right.constant or symbol not in ("/", "%"):
            return integer(_FOLDS[symbol](left.constant, right.constant or 0), result)
    if symbol == "%" and type_.kind == "int":
        return Value(f"__remainder({left.bare}, {right.bare})", type_)
    if type_ == ULONG and symbol in ("<", ">", "<=", ">="):
        # Slang compares these as signed wherever it can work out their values.
        top = integer(1 << 63, ULONG)
        left, right = (convert(binary(side, "^", top), LONG) for side in (left, right))
    return _joined(left, symbol, right, result)


def unary(symbol: str, value: Value) -> Value:
    value = read(value)
    if value.type.is_number:
        type_ = BOOL.vector(value.type.lanes) if symbol == "!" else promoted(value.type)
        value = convert(value, type_)
    if symbol == "+":
        return value
    if (n := value.constant) is not None:
        return integer({"-": -n, "~": ~n, "!": not n}[symbol], value.type)
    return replace(value, text=f"({symbol}{value.text})", level=1)


def choice(condition: Value, first: Value, second: Value) -> Value:
    test = convert(condition, BOOL)
    if first.is_pointer or second.is_pointer:
        if test.constant is not None:
            return first if test.constant else second
        root = pointers.shared_root(first, second)
        type_ = pointer_to(pointers.target_of(first))
        return Value(f"({test.text} ? {first.text} : {second.text})", type_, root=root)
    type_ = first.type if first.type == second.type else common(first.type, second.type)
    first, second = convert(first, type_), convert(second, type_)
    if test.constant is not None:
        return first if test.constant else second
    return Value(f"({test.text} ? {first.text} : {second.text})", type_, level=1)


def _require_writable(target: Value) -> None:
    if not target.writable:
        raise Refusal("this cannot be changed: it is an input, a constant or not a whole variable")


def _assign_pointer(target: Value, symbol: str, value: Value) -> Value:
    if symbol == "=":
        target.root = target.root or value.root
        pointers.shared_root(target, value)
        text = value.text
    elif symbol in ("+=", "-="):
        text = pointers.distance(target, value)
    else:
        raise Refusal(f"`{symbol}` does not apply to a pointer")
    return Value(f"({target.text} {symbol} {text})", target.type, root=target.root)


def assign(target: Value, symbol: str, value: Value, repeatable: bool) -> Value:
    """`repeatable` says that evaluating `target` has no effects."""
    _require_writable(target)
    if target.is_pointer:
        return _assign_pointer(target, symbol, value)
    type_ = target.type
    if symbol != "=" and (type_.is_matrix or value.type.is_matrix):
        _with_matrix(target, symbol[:-1], value)
        return Value(f"({target.text} {symbol} {read(value).bare})", type_, level=1)
    if symbol != "=" and type_.is_number and value.type == UNKNOWN and repeatable:
        # Slang would convert the right side before the operation, and not the result after it.
        symbol, value = "=", binary(target, symbol[:-1], value)
    is_signed_remainder = symbol == "%=" and type_.kind == "int"
    if is_signed_remainder or (
        symbol != "=" and _operand_type(target, symbol[:-1], value) not in (type_, UNKNOWN)
    ):
        wraps = type_.kind in ("int", "uint") and value.type.is_integer and symbol[0] in "+-*&|^"
        if not wraps:
            if not repeatable:
                raise Refusal(
                    f"`{symbol}` from `{value.type}` to `{type_}` is not supported where its left "
                    "side has effects; put the index in a variable"
                )
            symbol, value = "=", binary(target, symbol[:-1], value)
    value = convert(value, type_) if symbol == "=" or value.type != UNKNOWN else value
    if target.root and target.root.holds_bytes:
        stored = convert(value, OF_DTYPE["uint8"])
        return Value(f"bool({target.text} = {stored.bare})", BOOL)
    return Value(f"({target.text} {symbol} {value.bare})", type_, level=1)


def step(target: Value, symbol: str, is_prefix: bool) -> Value:
    _require_writable(target)
    if target.type == BOOL:
        raise Refusal(f"`{symbol}` does not apply to `bool`")
    if target.is_pointer and pointers.distance(target, integer(1)) != "1":
        after = _assign_pointer(target, f"{symbol[0]}=", integer(1))
        back = "-" if symbol == "++" else "+"
        return after if is_prefix else pointers.moved(after, back, integer(1))
    text = f"({symbol}{target.text})" if is_prefix else f"({target.text}{symbol})"
    return Value(text, target.type, root=target.root if target.is_pointer else None, level=1)
