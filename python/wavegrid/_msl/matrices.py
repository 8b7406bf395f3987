"""Slang's matrices. Metal's are built and indexed alike, and what differs is refused."""

from __future__ import annotations

from . import calls, expressions
from .context import Context
from .tokens import Refusal
from .types import Type
from .values import Value, convert, integer


def construct(context: Context, type_: Type) -> Value:
    """Reads the `(...)` or `{...}` after the type."""
    cursor, row = context.cursor, type_.row
    if cursor.accept("{"):
        values = []
        while not cursor.accept("}"):
            is_row = cursor.at("{")
            values.append(
                calls.construct(context, row) if is_row else expressions.expression(context)
            )
            if not cursor.at("}"):
                cursor.expect(",")
    else:
        values = calls.arguments(context)
    if len(values) <= 1:
        return convert(values[0] if values else integer(0), type_)
    rows = int(type_.name[-3])
    if len(values) not in (rows, rows * row.lanes):
        raise Refusal(f"these arguments do not make one `{type_}`")
    parts = [convert(value, row if len(values) == rows else row.scalar).bare for value in values]
    return Value(f"{type_}({', '.join(parts)})", type_)
