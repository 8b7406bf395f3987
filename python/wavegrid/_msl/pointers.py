"""Pointers as a root and an offset, which run on every device and keep the checker's bounds."""

from __future__ import annotations

from .tokens import Refusal
from .types import INT, Type, pointer_to
from .values import Root, Value, convert, read, variable


def root_of(pointer: Value) -> Root:
    if pointer.root is None:
        raise Refusal("this pointer is used before it points anywhere")
    return pointer.root


def target_of(pointer: Value) -> Type:
    if pointer.type.target is None:
        raise Refusal(f"`{pointer.type}` is not a pointer")
    return pointer.type.target


def is_wide(pointer: Value) -> bool:
    """Whether it takes an array of scalars for one of vectors."""
    return target_of(pointer).element != root_of(pointer).type.element


def stride(pointer: Value) -> int:
    target = target_of(pointer)
    return target.elements * (target.element.lanes if is_wide(pointer) else 1)


def distance(pointer: Value, steps: Value) -> str:
    """So many of what it points to, in elements of its root."""
    if root_of(pointer).type.kind != "array" and steps.constant != 0:
        raise Refusal("a pointer to a single variable cannot be moved or indexed")
    if not (steps.type.is_integer or steps.type.kind == "opaque") or steps.type.lanes > 1:
        raise Refusal(f"an index must be an integer, and this is `{steps.type}`")
    text, size = convert(steps, INT).text, stride(pointer)
    return text if size == 1 or text == "0" else f"({text} * {size})"


def moved(pointer: Value, sign: str, steps: Value) -> Value:
    step = distance(pointer, steps)
    if step == "0" or (pointer.text == "0" and sign == "+"):
        text = pointer.text if step == "0" else step
    else:
        text = f"({pointer.text} {sign} {step})"
    return Value(text, pointer_to(target_of(pointer)), root=pointer.root)


def follow(pointer: Value) -> Value:
    target, root = target_of(pointer), root_of(pointer)
    if target.kind == "array":
        return Value(pointer.text, target, root=root)
    if is_wide(pointer):
        raise Refusal("only whole vectors can be read and written through this pointer")
    if root.type.kind != "array":
        return variable(root)
    text = f"{root.text}[{pointer.text}]"
    return Value(text, target, root=root, offset=pointer.text, writable=root.writable)


def address(value: Value) -> Value:
    if value.root is None or value.type.kind == "pointer":
        raise Refusal("only a variable or an element of an array has an address")
    offset = value.text if value.type.kind == "array" else value.offset
    return Value(offset, pointer_to(value.type), root=value.root)


def part(whole: Value, selector: str, type_: Type) -> Value:
    """A field or a component, which is a root of its own."""
    text = whole.text + selector
    if whole.root is None and type_.kind != "array":
        return Value(text, type_)
    is_global = whole.root is not None and whole.root.is_global
    return variable(Root(text, type_, is_global, whole.writable))


def fixed_root(pointer: Value) -> Root:
    """A root whose text means the same on a later line, and in another function."""
    root = root_of(pointer)
    if "[" in root.text:
        raise Refusal("a pointer or reference to a part of an array's element is not supported")
    return root


def shared_root(left: Value, right: Value) -> Root:
    if not (left.is_pointer and right.is_pointer):
        raise Refusal(f"`{left.type}` and `{right.type}` do not mix")
    first, second = root_of(left), root_of(right)
    if first.text != second.text or target_of(left) != target_of(right):
        raise Refusal(
            f"a pointer must stay within one array, and here it could be in `{first.text}` "
            f"or in `{second.text}`"
        )
    return first


def as_pointer(value: Value, type_: Type) -> Value:
    if not value.is_pointer:
        raise Refusal(f"`{value.type}` does not convert to the pointer `{type_}`")
    root, wanted = root_of(value), (type_.target or type_).element
    held = root.type.element
    widens = root.is_global and root.type.target and held.lanes == 1 and not root.holds_bytes
    if wanted != held and not (widens and wanted in (held.vector(2), held.vector(4))):
        raise Refusal(
            f"reading `{held}` through a `{type_}` is not supported; "
            "load the elements, and use `as_type` on their values"
        )
    return Value(value.text, type_, root=root)


def for_slang(value: Value) -> str:
    """As an argument of one of Slang's own functions, which take whole buffers and variables."""
    if not value.is_pointer:
        return value.bare if value.writable and value.type.kind != "bool" else read(value).bare
    if value.text != "0":
        raise Refusal("a pointer with an offset cannot be given to a function of Slang's")
    return root_of(value).text
