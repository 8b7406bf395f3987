"""Reads declarations of variables, aliases and structs."""

from __future__ import annotations

from dataclasses import replace

from . import calls, expressions, pointers, specifiers
from .context import Context, Line
from .specifiers import Specifier
from .tokens import Refusal, Token
from .types import AUTO, BOOL, Type, pointer_to
from .values import Root, Value, constant_of, convert, integer, read, variable, zero

MAX_INITIALIZED = 1 << 16


def _slots(type_: Type) -> list[Type]:
    if type_.elements > MAX_INITIALIZED:
        raise Refusal(f"braces can fill at most {MAX_INITIALIZED} elements")
    if type_.kind == "array":
        return [type_.element] * (type_.elements or MAX_INITIALIZED)
    if type_.kind == "struct":
        return [field for _, _, field in type_.fields]
    if not type_.is_number:
        raise Refusal("braces initialize only numbers, vectors, arrays and structs")
    return [type_.scalar] * type_.lanes


def braced(context: Context, type_: Type) -> list[Value]:
    """Reads `{...}` as the elements, fields or components of `type_`. The rest are zero."""
    cursor, slots, items = context.cursor, _slots(type_), list[Value]()
    cursor.expect("{")
    while not cursor.accept("}"):
        if len(items) >= len(slots):
            raise Refusal(f"there are too many values for `{type_}`")
        slot = slots[len(items)]
        if not cursor.at("{"):
            value = expressions.expression(context)
            if value.type == type_ and not items and type_.kind != "array" and cursor.accept("}"):
                return [read(value)]
            if value.type.lanes != slot.lanes:
                raise Refusal(f"a `{slot}` is needed here, and this is a `{value.type}`")
            items.append(convert(value, slot))
        elif type_.target and type_.target.kind == "array":
            items += braced(context, type_.target)
        elif slot.kind == "array":
            items.append(Value(_listed(braced(context, slot)), slot))
        else:
            items.append(calls.construct(context, slot))
        if not cursor.at("}"):
            cursor.expect(",")
    row = type_.target.elements if type_.target else 1
    count = len(slots) if type_.elements else -(-len(items) // row) * row
    for slot in slots[len(items) : count]:
        items.append(convert(integer(0), slot) if slot.is_number else Value(zero(slot), slot))
    return items


def _listed(items: list[Value]) -> str:
    if all(item.bare == zero(item.type) for item in items):
        return "{}"
    return f"{{{', '.join(item.bare for item in items)}}}"


def _initial(context: Context, type_: Type) -> tuple[Type, Value | None]:
    cursor = context.cursor
    has_equals = cursor.accept("=")
    if type_.target and type_.kind == "array" and (has_equals or cursor.at("{")):
        items = braced(context, type_)
        type_ = replace(type_, count=len(items) // type_.target.elements)
        return type_, Value(_listed(items), type_)
    if cursor.at("{") or (cursor.at("(") and not has_equals):
        return type_, calls.construct(context, type_)
    return type_, expressions.expression(context) if has_equals else None


def _pointer(context: Context, origin: Token, type_: Type, value: Value | None) -> Value:
    name = context.fresh(origin.text)
    if value is None:
        context.emit(origin, f"int {name};")
        return Value(name, type_, writable=True)
    value = pointers.as_pointer(value, type_)
    context.emit(origin, f"int {name} = {value.text};")
    return Value(name, type_, root=pointers.fixed_root(value), writable=True)


def _variable(context: Context, declared: Specifier) -> None:
    origin, words = context.cursor.peek(), declared.words
    name = context.cursor.name()
    type_ = declared.type
    if words & {"let", "var"} and context.cursor.accept(":"):
        type_ = specifiers.type_name(context)
    type_, value = _initial(context, specifiers.dimensions(context, type_))
    if AUTO in (type_, type_.target):
        if value is None or type_.kind == "array":
            raise Refusal(f"`{name}` needs a value to take its type from")
        type_ = pointer_to(pointers.target_of(value)) if value.is_pointer else value.type
    is_global = context.result is None
    if type_.elements == 0 or type_.kind == "void":
        raise Refusal(f"`{name}` has no size")
    lasts = (is_global or "static" in words) and "groupshared" not in words
    if lasts and (not declared.is_const or type_.kind == "pointer"):
        raise Refusal(f"`{name}` outlives a thread, so it must be a `constant` number or array")

    if declared.is_reference and value and value.type.kind == "array":
        context.bind(name, _pointer(context, origin, type_, value))
    elif declared.is_reference and value and value.root and value.type == type_:
        pointer = _pointer(context, origin, pointer_to(type_), pointers.address(value))
        context.bind(name, pointers.follow(pointer))
    elif declared.is_reference and not declared.is_const:
        raise Refusal(f"the reference `{name}` needs a variable of its own type")
    elif type_.kind == "pointer":
        context.bind(name, _pointer(context, origin, type_, value))
    elif words & {"threadgroup", "groupshared"}:
        if value:
            raise Refusal("`threadgroup` memory cannot be initialized where it is declared")
        root = Root(context.fresh(name), type_, is_global=True)
        context.globals.append(Line(origin, f"groupshared {type_.declare(root.text)};"))
        context.bind(name, variable(root))
    else:
        value = convert(value, type_) if value and type_.kind != "array" else value
        if value and value.constant is not None and declared.is_const:
            context.bind(name, value)
            return
        root = Root(context.fresh(name), type_, is_global, writable=not declared.is_const)
        text = type_.declare(root.text) + (f" = {value.bare};" if value else ";")
        context.emit(origin, f"static const {text}" if is_global else text)
        context.bind(name, variable(root))


def variables(context: Context, base: Specifier) -> None:
    while True:
        declared = specifiers.indirection(context, base)
        if context.cursor.at("(", "["):
            raise Refusal("a declarator in brackets is not supported", context.cursor.peek())
        _variable(context, declared)
        if not context.cursor.accept(","):
            return context.cursor.expect(";")


def _struct(context: Context) -> None:
    cursor, origin = context.cursor, context.cursor.peek()
    name, fields = cursor.name(), []
    cursor.expect("{")
    while not cursor.accept("}"):
        base = specifiers.required_specifier(context)
        while not cursor.accept(";"):
            cursor.accept(",")
            field = cursor.next()
            type_ = specifiers.dimensions(context, base.type)
            if field.kind != "name" or not cursor.at(",", ";") or "static" in base.words:
                raise Refusal("a `struct` holds only data: no methods, pointers or defaults")
            fields.append((field.text, context.fresh(field.text), type_))
    type_ = Type("struct", context.fresh(name), fields=tuple(fields))
    members = " ".join(f"{field.declare(spelling)};" for _, spelling, field in fields)
    context.globals.append(Line(origin, f"struct {type_} {{ {members} }}"))
    context.bind(name, type_)


def other(context: Context) -> bool:
    """Reads a declaration that is not of a variable or a function, if one is here."""
    cursor = context.cursor
    if cursor.at("struct") and cursor.peek(2).text == "{":
        cursor.next()
        _struct(context)
        cursor.accept(";")  # Slang needs none
        return True
    if cursor.at("typealias") and cursor.peek(1).kind == "name":
        cursor.next()
        name = cursor.name()
        cursor.expect("=")
        context.bind(name, specifiers.type_name(context))
    elif cursor.accept("typedef"):
        type_ = specifiers.type_name(context)
        context.bind(cursor.name(), specifiers.dimensions(context, type_))
    elif cursor.accept("using"):
        if cursor.at("namespace", "metal"):
            cursor.until(";")
        else:
            name = cursor.name()
            cursor.expect("=")
            context.bind(name, specifiers.type_name(context))
    elif cursor.accept("static_assert"):
        condition, *message = calls.arguments(context) or [integer(0)]
        if not constant_of(convert(condition, BOOL), "what `static_assert` tests"):
            raise Refusal(" ".join(["`static_assert` failed", *(m.text for m in message)]))
    elif not cursor.at(";"):
        return False
    cursor.expect(";")
    return True
