"""Reads what starts with a name: a variable, a cast, a constructor or a call."""

from __future__ import annotations

from collections.abc import Callable

from . import declarations, expressions, functions, library, matrices, pointers, slang, specifiers
from .context import Context
from .tokens import Refusal
from .types import BOOL, UNKNOWN, Type, size_of
from .values import Value, convert, integer, read, zero
from .vocabulary import VALUES, limits, mlx_limits

_CASTS = ("static_cast", "reinterpret_cast", "const_cast", "as_type")
_TRAITS: dict[str, Callable[[list[Type]], bool]] = {
    "is_same": lambda types: len(set(types)) == 1,
    "is_floating_point": lambda types: types[0].kind == "float",
    "is_integral": lambda types: types[0].is_integer,
    "is_signed": lambda types: types[0].kind in ("int", "float"),
    "is_unsigned": lambda types: types[0].kind in ("uint", "bool"),
}


def arguments(context: Context) -> list[Value]:
    cursor, values = context.cursor, list[Value]()
    cursor.expect("(")
    while not cursor.accept(")"):
        if values:
            cursor.expect(",")
        values.append(expressions.expression(context))
    return values


def _template_arguments(context: Context) -> list[Type | Value]:
    cursor, given = context.cursor, list[Type | Value]()
    cursor.expect("<")
    while not cursor.at(">", ">>"):
        if given:
            cursor.expect(",")
        type_ = specifiers.type_if_before(context, ",", ">", ">>")
        given.append(type_ or expressions.template_value(context))
    cursor.expect(">")
    return given


def _types(context: Context, name: str) -> list[Type]:
    given = _template_arguments(context)
    types = [type_ for type_ in given if isinstance(type_, Type)]
    if not types or len(types) != len(given):
        raise Refusal(f"`{name}` takes a type between `<` and `>`")
    return types


def of_slang(context: Context, callee: str, result: Type = UNKNOWN) -> Value:
    context.effects += 1
    return Value(f"{callee}({', '.join(map(pointers.for_slang, arguments(context)))})", result)


def construct(context: Context, type_: Type) -> Value:
    """Reads the `(...)` or `{...}` after a type."""
    if type_.is_matrix:
        return matrices.construct(context, type_)
    if context.cursor.at("{"):
        items = declarations.braced(context, type_)
        if type_.lanes == 1 and type_.is_number:
            return items[0]
        return Value(f"{type_}({', '.join(item.bare for item in items)})", type_)
    if type_.kind == "opaque":
        return of_slang(context, type_.name, type_)
    values = arguments(context)
    if values and len(values) == len(type_.fields) and values[0].type != type_:
        parts = [convert(v, field[2]).bare for v, field in zip(values, type_.fields, strict=True)]
        return Value(f"{type_}({', '.join(parts)})", type_)
    if len(values) == 1:
        return expressions.cast(values[0], type_)
    if not values and type_.is_number:
        return convert(integer(0), type_)
    if not values:
        return Value(f"({type_}){zero(type_)}", type_)
    if sum(value.type.lanes for value in values) != type_.lanes:
        raise Refusal(f"these arguments do not make one `{type_}`")
    parts = [convert(value, type_.vector(value.type.lanes)).bare for value in values]
    return Value(f"{type_}({', '.join(parts)})", type_)


def _cast(context: Context, name: str) -> Value:
    type_ = _types(context, name)[0]
    context.cursor.expect("(")
    value = expressions.expression(context)
    context.cursor.expect(")")
    if name == "reinterpret_cast" and type_.kind != "pointer":
        raise Refusal("`reinterpret_cast` of a value is not supported; use `as_type`")
    if name != "as_type" or value.type == type_:
        return expressions.cast(value, type_)
    if size_of(value.type) != size_of(type_):
        raise Refusal(f"`as_type` needs equal sizes, and got `{value.type}` and `{type_}`")
    return Value(f"bit_cast<{type_}>({read(value).bare})", type_)


def _limit(context: Context, name: str) -> Value:
    cursor, type_ = context.cursor, _types(context, name)[0]
    cursor.expect("::")
    member = cursor.name()
    is_scalar = type_.is_number and type_.lanes == 1
    members = (mlx_limits if name == "Limits" else limits)(type_) if is_scalar else {}
    if member not in members:
        raise Refusal(f"`{name}<{type_}>::{member}` is not supported")
    if name != "Limits":
        cursor.expect("(")
        cursor.expect(")")
    return members[member]


def _trait(context: Context, name: str) -> Value:
    holds = _TRAITS[name.removesuffix("_v")](_types(context, name))
    if not name.endswith("_v"):
        context.cursor.expect("::")
        context.cursor.expect("value")
    return integer(holds, BOOL)


def named(context: Context) -> Value:
    cursor = context.cursor
    if type_ := specifiers.type_if_before(context, "(", "{"):
        return construct(context, type_)
    name, in_metal = specifiers.qualified_name(context)
    meaning = None if in_metal else context.scope.get(name)
    if isinstance(meaning, Value):
        return meaning
    if isinstance(meaning, Type):
        raise Refusal(f"`{name}` is a type, and a value is needed here")
    if meaning:
        given = _template_arguments(context) if cursor.at("<") else []
        return functions.call(context, meaning, given, arguments(context))
    if name in VALUES:
        return VALUES[name]
    if name in _CASTS:
        return _cast(context, name)
    if name in ("numeric_limits", "Limits"):
        return _limit(context, name)
    if name.removesuffix("_v") in _TRAITS:
        return _trait(context, name)
    return _foreign(context, name, in_metal)


def _foreign(context: Context, name: str, in_metal: bool) -> Value:
    """A function of Metal's library, or else a name that is left for Slang to find."""
    cursor, token = context.cursor, context.cursor.last
    callee, given = name, list[Type | Value]()
    if cursor.at("<") and ("::" in name or name in ("elem_to_loc", "bit_cast")):
        given = _template_arguments(context)
        callee += f"<{', '.join(g.text if isinstance(g, Value) else str(g) for g in given)}>"
    values = arguments(context) if cursor.at("(") else None
    if values is not None and (result := library.call(context, name, values)):
        return convert(result, given[0]) if given and isinstance(given[0], Type) else result
    if in_metal:
        raise Refusal(f"`metal::{name}` is not supported", token)
    if values is None:
        if "::" not in name and not (cursor.at(".") and name[0].isupper()):
            raise Refusal(f"`{name}` is not declared", token)
        return Value(callee, UNKNOWN)
    return slang.call(context, callee, values)
