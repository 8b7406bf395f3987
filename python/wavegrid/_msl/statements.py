"""Reads statements, and writes each on a line of its own."""

from __future__ import annotations

from . import calls, declarations, expressions, specifiers
from .context import Context
from .tokens import Cursor, Refusal, Token
from .types import AUTO, BOOL, VOID, promoted
from .values import Value, constant_of, convert


def sequence(context: Context) -> None:
    """Reads up to a closing brace, or the end."""
    while not context.cursor.done and not context.cursor.at("}"):
        _statement(context)


def _body(context: Context, origin: Token, opening: str = "") -> None:
    with context.block(origin, opening):
        if context.cursor.accept("{"):
            sequence(context)
            context.cursor.expect("}")
        else:
            _statement(context)


def _bracketed(context: Context) -> Value:
    context.cursor.expect("(")
    value = expressions.expression(context)
    context.cursor.expect(")")
    return value


def _skip(cursor: Cursor) -> None:
    """Passes a statement unread, since a branch that is never taken need not suit the types."""
    word = cursor.peek().text
    if word == "{":
        cursor.group()
    elif cursor.accept("if", "for", "while", "switch"):
        cursor.until("(")
        cursor.group()
        _skip(cursor)
        if word == "if" and cursor.accept("else"):
            _skip(cursor)
    elif word == "[":
        cursor.group()
        _skip(cursor)
    else:
        if cursor.accept("do"):
            _skip(cursor)
        cursor.until(";")
        cursor.expect(";")


def _if(context: Context, origin: Token) -> None:
    cursor = context.cursor
    cursor.accept("constexpr")
    condition = convert(_bracketed(context), BOOL)
    if condition.constant == 0:
        _skip(cursor)
    else:
        _body(context, origin, "" if condition.constant else f"if ({condition.bare})")
    if cursor.accept("else"):
        if condition.constant:
            _skip(cursor)
        else:
            _body(context, cursor.last, "else" if condition.constant is None else "")


def _effects(context: Context) -> list[str]:
    values = [expressions.expression(context)]
    while context.cursor.accept(","):
        values.append(expressions.expression(context))
    return [value.bare for value in values]


def _simple(context: Context) -> None:
    cursor, origin = context.cursor, context.cursor.peek()
    if declarations.other(context):
        return
    if base := specifiers.specifier(context):
        return declarations.variables(context, base)
    for text in _effects(context):
        context.emit(origin, f"{text};")
    cursor.expect(";")


def _for(context: Context, origin: Token, hint: str) -> None:
    cursor = context.cursor
    cursor.expect("(")
    start = cursor.position
    cursor.until(";", ")")
    if cursor.at(")"):
        raise Refusal("a range-based `for` is not supported; count with an index", origin)
    cursor.position = start
    with context.block(origin):
        _simple(context)
        condition = "" if cursor.at(";") else convert(expressions.expression(context), BOOL).bare
        cursor.expect(";")
        steps = [] if cursor.at(")") else _effects(context)
        cursor.expect(")")
        _body(context, origin, f"{hint}for (; {condition}; {', '.join(steps)})")


def _return(context: Context, origin: Token) -> None:
    cursor, result = context.cursor, context.result or VOID
    value = Value("", VOID)
    if not cursor.at(";"):
        from_braces = cursor.at("{")
        value = calls.construct(context, result) if from_braces else expressions.expression(context)
    if result == AUTO:
        result = context.result = value.type
    context.emit(origin, f"return {convert(value, result).bare};")
    cursor.expect(";")


def _statement(context: Context) -> None:
    cursor, hint = context.cursor, ""
    specifiers.attributes(context)
    if cursor.at("["):  # one of Slang's attributes, such as [ForceUnroll]
        hint = f"[{' '.join(token.text for token in cursor.group())}] "
    origin = cursor.peek()
    if cursor.at("{"):
        _body(context, origin)
    elif cursor.accept("if"):
        _if(context, origin)
    elif cursor.accept("for"):
        _for(context, origin, hint)
    elif cursor.accept("while"):
        _body(context, origin, f"{hint}while ({convert(_bracketed(context), BOOL).bare})")
    elif cursor.accept("do"):
        _body(context, origin, f"{hint}do")
        cursor.expect("while")
        context.emit(cursor.last, f"while ({convert(_bracketed(context), BOOL).bare});")
        cursor.expect(";")
    elif cursor.accept("switch"):
        value = _bracketed(context)
        _body(context, origin, f"switch ({convert(value, promoted(value.type)).bare})")
    elif cursor.accept("case"):
        context.emit(origin, f"case {constant_of(expressions.expression(context), 'a case')}:")
        cursor.expect(":")
    elif cursor.accept("default"):
        context.emit(origin, "default:")
        cursor.expect(":")
    elif cursor.accept("break", "continue"):
        context.emit(origin, f"{origin.text};")
        cursor.expect(";")
    elif cursor.accept("return"):
        _return(context, origin)
    elif cursor.at("template", "else"):
        raise cursor.unexpected("a statement", origin)
    else:
        _simple(context)
