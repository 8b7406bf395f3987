"""Reads names and types."""

from __future__ import annotations

from dataclasses import dataclass, replace

from . import expressions
from .context import Context
from .refusals import refuse_if_listed
from .tokens import Refusal
from .types import AUTO, INT, NAMED, ULONG, Type, pointer_to
from .values import constant_of
from .vocabulary import VALUES

_NAMESPACES = ("metal", "precise", "fast", "std")
_CONSTANT = {"const", "constexpr", "constant", "let"}
_QUALIFIERS = {
    *("const", "constexpr", "constant", "device", "thread", "threadgroup", "volatile", "static"),
    *("inline", "typename", "struct", "METAL_FUNC", "__restrict", "__restrict__"),
}
_INTEGER_WORDS = ("unsigned", "signed", "char", "short", "int", "long")
_SLANG_QUALIFIERS = ("let", "var", "in", "out", "inout", "groupshared")


@dataclass
class Specifier:
    type: Type
    words: set[str]
    is_reference: bool = False

    @property
    def is_const(self) -> bool:
        return bool(self.words & _CONSTANT)


def qualified_name(context: Context) -> tuple[str, bool]:
    """Returns the name without Metal's namespaces, and whether it was in one."""
    cursor = context.cursor
    cursor.accept("::")
    parts = [cursor.name()]
    while cursor.at("::") and cursor.peek(1).kind == "name":
        cursor.next()
        parts.append(cursor.name())
    in_metal = False
    while len(parts) > 1 and parts[0] in _NAMESPACES:
        in_metal = bool(parts.pop(0))
    if in_metal or len(parts) > 1 or parts[0] not in context.scope:
        refuse_if_listed(parts[0], cursor.last)
    return "::".join(parts), in_metal


def attributes(context: Context) -> None:
    """Passes C++'s attributes, which are hints."""
    cursor = context.cursor
    while (cursor.at("[") and cursor.peek(1).text == "[") or cursor.accept("__attribute__"):
        if not cursor.at("(", "["):
            raise cursor.unexpected("`(`", cursor.peek())
        for token in cursor.group():
            if token.text in ("kernel", "buffer", "function_constant"):
                raise Refusal(f"`[[{token.text}]]` is not supported: the signature is made for you")


def _integer_type(context: Context) -> Type:
    words = []
    while context.cursor.at(*_INTEGER_WORDS):
        words.append(context.cursor.next().text)
    name = next((word for word in ("char", "short", "long") if word in words), "int")
    return NAMED[f"u{name}" if "unsigned" in words else name]


def _named_type(context: Context) -> Type | None:
    cursor = context.cursor
    if cursor.at(*_INTEGER_WORDS):
        return _integer_type(context)
    if cursor.peek().kind != "name":
        return None
    name, in_metal = qualified_name(context)
    if name in context.scope and not in_metal:
        meaning = context.scope[name]
        return meaning if isinstance(meaning, Type) else None
    if name == "decltype" and cursor.accept("("):
        type_ = expressions.expression(context).type
        cursor.expect(")")
        return type_
    if name in ("atomic", "vec", "vector") and cursor.accept("<"):
        type_ = type_name(context)
        if name != "atomic":
            cursor.expect(",")
            lanes = constant_of(expressions.template_value(context), "a vector's size")
            if not 2 <= lanes <= 4:
                raise Refusal(f"a vector has 2 to 4 components, and not {lanes}")
            type_ = type_.vector(lanes)
        cursor.expect(">")
        return type_
    if name == "simd_vote::vote_t":
        return ULONG
    if cursor.peek().kind == "name" and name not in (*NAMED, *VALUES, "sizeof", "not"):
        return Type("opaque", name)
    return NAMED.get(name)


def _qualifiers(context: Context, words: set[str]) -> None:
    cursor = context.cursor
    while True:
        attributes(context)
        word = cursor.peek().text
        is_slang = word in _SLANG_QUALIFIERS and cursor.peek(1).kind == "name"
        if word not in _QUALIFIERS and not is_slang:
            return
        words.add(cursor.next().text)
        if word in ("let", "var"):
            return


def specifier(context: Context) -> Specifier | None:
    """Reads the type that starts a declaration, or nothing if no type is here."""
    cursor, words = context.cursor, set[str]()
    start = cursor.position
    _qualifiers(context, words)
    type_ = AUTO if words & {"let", "var"} else _named_type(context)
    if type_ is None:
        if words:
            raise Refusal(f"`{cursor.last.text}` is not a type")
        cursor.position = start
        return None
    _qualifiers(context, words)
    return Specifier(type_, words, is_reference=bool(words & {"out", "inout"}))


def required_specifier(context: Context) -> Specifier:
    if found := specifier(context):
        return found
    raise context.cursor.unexpected("a type", context.cursor.peek())


def indirection(context: Context, base: Specifier) -> Specifier:
    """Reads the `*` or `&` before a name."""
    cursor = context.cursor
    if cursor.accept("&", "&&"):
        return replace(base, is_reference=True)
    if not cursor.accept("*"):
        return base
    words = base.words & {"static"}
    _qualifiers(context, words)
    if cursor.at("*", "&") or base.type.kind == "pointer":
        raise Refusal("pointers and references to pointers are not supported")
    return Specifier(pointer_to(base.type), words)


def dimensions(context: Context, type_: Type) -> Type:
    """Reads the `[N]`s after a name. An empty first one counts 0."""
    cursor, counts = context.cursor, list[int]()
    while cursor.accept("["):
        count = 0
        if counts or not cursor.at("]"):
            count = constant_of(expressions.expression(context), "an array's size")
            if not 0 < count < 1 << INT.bits - 1:
                raise Refusal(f"an array cannot have {count} elements")
        counts.append(count)
        cursor.expect("]")
    if counts and type_.kind == "pointer":
        raise Refusal("arrays of pointers are not supported")
    for count in reversed(counts):
        type_ = Type("array", target=type_, count=count)
    return type_


def type_name(context: Context) -> Type:
    return indirection(context, required_specifier(context)).type


def type_if_before(context: Context, *closers: str) -> Type | None:
    """Reads a type only if one of `closers` follows it, as in a cast."""
    start = context.cursor.position
    if base := specifier(context):
        type_ = indirection(context, base).type
        if context.cursor.at(*closers):
            return type_
    context.cursor.position = start
    return None
