"""Metal's atomic functions. They take any element of an output or of `threadgroup` memory."""

from __future__ import annotations

import re

from . import pointers, support
from .context import Context
from .tokens import Refusal
from .types import BOOL, VOID
from .values import Value, convert

_NAME = re.compile(
    r"atomic_(?:fetch_(add|sub|min|max|and|or|xor)|(load|store|exchange)"
    r"|(compare_exchange)_(?:weak|strong))(?:_explicit)?"
)


def call(context: Context, name: str, arguments: list[Value]) -> Value | None:
    match = _NAME.fullmatch(name)
    if not match:
        return None
    operation = match[1] or match[2] or match[3]
    count = {"load": 1, "compare_exchange": 3}.get(operation, 2)
    if len(arguments) < count or any(order.constant != 0 for order in arguments[count:]):
        raise Refusal(f"`{name}` takes {count} arguments, and then `memory_order_relaxed`")
    type_, root = pointers.target_of(arguments[0]), pointers.fixed_root(arguments[0])
    if not root.is_global or not root.writable:
        raise Refusal(f"`{name}` needs a pointer to an output or to `threadgroup` memory")
    on_floats = operation in ("add", "sub", "load", "store", "exchange")
    if type_.bits < 32 or type_.lanes > 1 or (type_.kind == "float" and not on_floats):
        kinds = "integers and floats" if on_floats else "integers"
        raise Refusal(f"`{name}` is not supported on `{type_}`, only on {kinds} of 32 or 64 bits")

    is_array = root.type.kind == "array"
    words = {
        "PLACE": f"{root.text}[__at]" if is_array else root.text,
        "SCOPE": "Device" if is_array and root.type.count == 0 else "Workgroup",
    }
    texts = [arguments[0].text]
    if operation == "compare_exchange":
        expected = pointers.follow(arguments[1])
        if expected.type != type_ or not expected.writable:
            raise Refusal(f"`{name}` needs the address of a variable of `{type_}`")
        texts.append(expected.text)
    if count > 1:
        texts.append(convert(arguments[count - 1], type_).text)
    if operation == "sub" and type_.kind == "float":
        operation, texts[1] = "add", f"-{texts[1]}"
    context.effects += 1
    if operation in ("load", "store", "compare_exchange"):
        result = {"load": type_, "store": VOID, "compare_exchange": BOOL}[operation]
        return Value(support.call(context, f"atomic_{operation}", type_, texts, **words), result)
    text = support.call(context, "atomic_update", type_, texts, OPERATION=operation, **words)
    return Value(text, type_)
