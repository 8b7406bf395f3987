"""Reads expressions."""

from __future__ import annotations

import ast
import re

from . import calls, operators, pointers, specifiers, wide
from .context import Context
from .operators import ASSIGNMENTS, LEVELS
from .tokens import Refusal
from .types import OF_DTYPE, ULONG, UNKNOWN, VOID, Type, size_of
from .values import Value, convert, integer, literal, read

_SPELLED = {"and": "&&", "or": "||", "xor": "^", "not": "!"}


def expression(context: Context) -> Value:
    """Without the comma operator, which only statements have."""
    cursor, effects = context.cursor, context.effects
    left = _binary(context, 0)
    if cursor.accept("?"):
        first = expression(context)
        cursor.expect(":")
        return operators.choice(left, first, expression(context))
    if not cursor.at(*ASSIGNMENTS):
        return left
    repeatable = context.effects == effects
    context.effects += 1
    symbol = cursor.next().text
    right = calls.construct(context, left.type) if cursor.at("{") else expression(context)
    return wide.assign(context, left, symbol, right, repeatable)


def template_value(context: Context) -> Value:
    return _binary(context, LEVELS["+"])


def _binary(context: Context, lowest: int) -> Value:
    cursor = context.cursor
    left = _unary(context)
    while True:
        symbol = _SPELLED.get(cursor.peek().text, cursor.peek().text)
        if LEVELS.get(symbol, -1) < lowest:
            return left
        cursor.next()
        left = operators.binary(left, symbol, _binary(context, LEVELS[symbol] + 1))


def cast(value: Value, type_: Type) -> Value:
    if type_ == VOID:
        return Value(value.text, VOID)
    return pointers.as_pointer(value, type_) if type_.kind == "pointer" else convert(value, type_)


def _bracketed_type(context: Context) -> Type | None:
    cursor = context.cursor
    if not cursor.accept("("):
        return None
    type_ = specifiers.type_if_before(context, ")")
    cursor.position += 1 if type_ else -1
    return type_


def _unary(context: Context) -> Value:
    cursor = context.cursor
    if cursor.accept("-", "+", "!", "~", "not"):
        symbol = _SPELLED.get(cursor.last.text, cursor.last.text)
        return operators.unary(symbol, _unary(context))
    if cursor.accept("++", "--"):
        symbol = cursor.last.text
        context.effects += 1
        return operators.step(_unary(context), symbol, is_prefix=True)
    if cursor.accept("*"):
        return wide.follow(context, _unary(context))
    if cursor.accept("&"):
        return pointers.address(_unary(context))
    if cursor.accept("sizeof"):
        return integer(size_of(_bracketed_type(context) or _unary(context).type), ULONG)
    if type_ := _bracketed_type(context):
        return cast(_unary(context), type_)
    return _postfix(context, _primary(context))


def _primary(context: Context) -> Value:
    cursor = context.cursor
    token = cursor.peek()
    if token.kind == "name" or token.text == "::":
        return calls.named(context)
    if token.kind == "number":
        return literal(cursor.next().text)
    if token.kind == "string":
        return Value(cursor.next().text, UNKNOWN)
    if re.fullmatch(r"'([ -\[\]-~]|\\[0nrt\\'])'", token.text):
        return integer(ord(ast.literal_eval(cursor.next().text)), OF_DTYPE["int8"])
    if token.text == "[":
        raise Refusal("lambdas are not supported; put a function in `header`", token)
    if not cursor.accept("("):
        raise cursor.unexpected("an expression", token)
    value = expression(context)
    if cursor.at(","):
        raise Refusal("the comma operator is not supported inside an expression")
    cursor.expect(")")
    return value


def _postfix(context: Context, value: Value) -> Value:
    cursor = context.cursor
    while True:
        if cursor.accept("["):
            index = expression(context)
            cursor.expect("]")
            value = _subscript(context, value, index)
        elif cursor.accept("."):
            value = _member(context, value)
        elif cursor.accept("->"):
            value = _member(context, wide.follow(context, value))
        elif cursor.accept("++", "--"):
            context.effects += 1
            value = operators.step(value, cursor.last.text, is_prefix=False)
        else:
            return value


def _subscript(context: Context, value: Value, index: Value) -> Value:
    if value.is_pointer:
        return wide.follow(context, pointers.moved(value, "+", index))
    if value.type.lanes == 1 and value.type.kind != "opaque":
        raise Refusal(f"`{value.bare}` is a `{value.type}`, and cannot be indexed")
    type_ = value.type.scalar if value.type.is_number else UNKNOWN
    type_ = value.type.row if value.type.is_matrix else type_
    return pointers.part(value, f"[{read(index).bare}]", type_)


def _member(context: Context, value: Value) -> Value:
    name, type_ = context.cursor.name(), value.type
    for field, spelling, field_type in type_.fields:
        if field == name:
            return pointers.part(value, f".{spelling}", field_type)
    if type_.is_number and len(name) <= 4:
        if any(set(name) <= set(letters[: type_.lanes]) for letters in ("xyzw", "rgba")):
            return pointers.part(value, f".{name}", type_.vector(len(name)))
    elif context.cursor.at("(") and (type_.kind == "opaque" or value.is_pointer):
        return calls.of_slang(context, f"{pointers.for_slang(value)}.{name}")
    elif type_.kind == "opaque":
        return pointers.part(value, f".{name}", UNKNOWN)
    raise Refusal(f"`{type_}` has no member `{name}`")
