"""Reads the header: constants, aliases, structs and functions."""

from __future__ import annotations

from . import declarations, specifiers
from .context import Context, Function, Line
from .refusals import refuse_if_listed
from .tokens import Refusal, Token


def _template(context: Context) -> list[Token]:
    cursor = context.cursor
    if not cursor.accept("template"):
        return []
    cursor.expect("<")
    tokens = cursor.until(">", "<")
    if not tokens or cursor.at("<") or any(token.text == "..." for token in tokens):
        raise Refusal("template specializations, packs and `enable_if` are not supported")
    cursor.expect(">")
    if cursor.at("struct", "class", "using"):
        raise Refusal(f"a template `{cursor.next().text}` is not supported; only functions are")
    return tokens


def _function(context: Context, template: list[Token]) -> bool:
    """Keeps the function that starts here, if one does."""
    cursor, start = context.cursor, context.cursor.position
    specifiers.attributes(context)
    while cursor.peek().kind == "name" and cursor.peek(1).text == "__attribute__":
        cursor.next()
        specifiers.attributes(context)
    if cursor.at("["):
        cursor.group()
    result = cursor.until("(", "=", ";", "{")
    for token in result:
        if token.text == "operator" or (token is result[0] and token.text not in context.scope):
            refuse_if_listed(token.text, token)
    if not cursor.at("(") or len(result) < 2:
        cursor.position = start
        return False
    name = result.pop()
    if name.kind != "name":
        raise Refusal("expected a function's name; generics are written with `template`", name)
    parameters = cursor.group()
    if cursor.accept("->"):
        result = cursor.until("{", ";")
    if cursor.accept(";"):
        return True
    if not cursor.at("{"):
        raise cursor.unexpected("`{`", cursor.peek())
    overloads = context.header_scope.setdefault(name.text, [])
    if not isinstance(overloads, list):
        raise Refusal(f"`{name.text}` is declared twice", name)
    overloads.append(Function(name, template, result, parameters, cursor.group()))
    return True


def read(context: Context) -> None:
    cursor = context.cursor
    while not cursor.done:
        if cursor.at("import"):
            origin = cursor.peek()
            context.globals.append(Line(origin, " ".join(t.text for t in cursor.until(";")) + ";"))
        elif not declarations.other(context):
            template = _template(context)
            if not _function(context, template):
                if template:
                    raise Refusal("only a function can be a template")
                declarations.variables(context, specifiers.required_specifier(context))
