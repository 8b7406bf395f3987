"""Calls of the header's functions. Each is written once for every set of types and arrays."""

from __future__ import annotations

from dataclasses import dataclass, replace

from . import expressions, library, pointers, specifiers, statements
from .context import Context, Function, Line, Meaning
from .specifiers import Specifier
from .tokens import Refusal, Token
from .types import AUTO, VOID, Type, pointer_to, promoted
from .values import Root, Value, constant_of, convert, integer, variable


@dataclass
class _Match:
    function: Function
    names: dict[str, Meaning]
    parameters: list[tuple[str, Specifier, Value]]

    def costs(self) -> list[int]:
        """Of each argument: exact, promoted, converted, or impossible."""
        return [_cost(declared.type, value.type) for _, declared, value in self.parameters]


def _cost(wanted: Type, given: Type) -> int:
    if wanted == given or (wanted.kind == "pointer" and wanted.target == given.target):
        return 0
    if wanted.is_number and given.is_number and given.lanes in (1, wanted.lanes):
        return 1 if wanted == promoted(given) else 2
    return 2 if "opaque" in (wanted.kind, given.kind) else 3


def _is_open(meaning: Meaning | None) -> bool:
    return isinstance(meaning, Type) and meaning.kind == "parameter"


def _bind_template(
    context: Context, function: Function, given: list[Type | Value], names: dict[str, Meaning]
) -> None:
    """Gives each parameter of the template that is still open its argument or its default."""
    with context.reading(function.template, names) as cursor:
        index = 0
        while not cursor.done:
            type_ = None if cursor.accept("typename", "class") else specifiers.type_name(context)
            name = cursor.name()
            default = cursor.until(",") if cursor.accept("=") else []
            cursor.accept(",")
            argument = given[index] if index < len(given) else None
            index += 1
            if name in names and not _is_open(names[name]):
                continue
            if argument is None and default and (type_ or name in names):
                with context.reading(default):
                    reader = expressions.expression if type_ else specifiers.type_name
                    argument = reader(context)
            if argument is None:
                names[name] = Type("parameter", name)
            elif isinstance(argument, Value) and type_:
                names[name] = integer(constant_of(argument, f"`{name}`"), type_)
            elif isinstance(argument, Type) and not type_:
                names[name] = argument
            else:
                raise Refusal(f"`{name}` must be a {'value' if type_ else 'type'}")


def _deduce(wanted: Type, given: Type, names: dict[str, Meaning]) -> Type:
    if wanted.target and given.target:
        return replace(wanted, target=_deduce(wanted.target, given.target, names))
    if wanted.kind != "parameter":
        return wanted
    found = pointer_to(given.target) if given.target else given
    if wanted.name:
        names[wanted.name] = found.scalar if wanted.lanes > 1 else found
    return found


def _match(
    context: Context, function: Function, given: list[Type | Value], values: list[Value]
) -> _Match | None:
    match = _Match(function, {}, [])
    _bind_template(context, function, given, match.names)
    undeduced = {name for name, meaning in match.names.items() if _is_open(meaning)}
    left = list(values)
    with context.reading(function.parameters, match.names) as cursor:
        while not cursor.done:
            is_deduced = any(token.text in undeduced for token in _until_name(context))
            declared = specifiers.indirection(context, specifiers.required_specifier(context))
            if declared.type == VOID:
                continue
            if cursor.at("("):
                raise Refusal("a declarator in brackets is not supported; take a pointer")
            name = "" if cursor.done or cursor.at(",") else cursor.name()
            type_ = specifiers.dimensions(context, declared.type)
            default = expressions.expression(context) if cursor.accept("=") else None
            value = left.pop(0) if left else default
            if not cursor.done:
                cursor.expect(",")
            if value is None:
                cursor.until()
                left.append(integer(0))
                break
            type_ = pointer_to(type_.target) if type_.target else type_
            type_ = _deduce(type_, value.type, match.names)
            if is_deduced and _cost(type_, value.type) and value.type.kind != "opaque":
                left.append(value)
            match.parameters.append((name, replace(declared, type=type_), value))
    _bind_template(context, function, given, match.names)
    fits = not left and not any(map(_is_open, match.names.values())) and 3 not in match.costs()
    return match if fits and (function.template or not given) else None


def _until_name(context: Context) -> list[Token]:
    """Looks ahead at the type of a parameter."""
    cursor, start = context.cursor, context.cursor.position
    tokens = cursor.until(",", "=", "[")
    cursor.position = start
    return tokens


def _best(name: str, matches: list[_Match]) -> _Match:
    best = [
        match
        for match in matches
        if all(a <= b for m in matches for a, b in zip(match.costs(), m.costs(), strict=False))
    ]
    best = [match for match in best if not match.function.template] or best
    if len(best) != 1:
        raise Refusal(f"more than one `{name}` fits these arguments; cast them")
    return best[0]


def _as_passed(declared: Specifier, value: Value) -> Value:
    """A pointer for what is passed by pointer or by reference, else the converted value."""
    if declared.type.kind == "pointer":
        if declared.is_reference and not declared.is_const and value.type.kind == "pointer":
            raise Refusal("pointers and references to pointers are not supported")
        return pointers.as_pointer(value, declared.type)
    if declared.is_reference and value.root and value.type == declared.type:
        return pointers.address(value)
    if declared.is_reference and not declared.is_const:
        raise Refusal(f"a reference to `{declared.type}` needs a variable of that type")
    return convert(value, declared.type)


def _write(
    context: Context, match: _Match, passed: list[Value], own: list[Root]
) -> tuple[str, Type]:
    function = match.function
    if function.is_open:
        raise Refusal(f"`{function.name.text}` calls itself, and recursion is not supported")
    function.is_open = True
    with context.reading(function.result, match.names):
        returned = specifiers.indirection(context, specifiers.required_specifier(context))
        if returned.is_reference or returned.type.target:
            raise Refusal("a function that returns a pointer or a reference is not supported")

    inner = {root: replace(root, text=context.fresh("own")) for root in own}
    heads = [f"{'inout ' * r.writable}{r.type.declare(r.text)}" for r in inner.values()]
    with context.reading(function.body, match.names), context.function(returned.type) as lines:
        with context.block(function.name):
            for (name, declared, _), value in zip(match.parameters, passed, strict=True):
                spelling = context.fresh(name or "unnamed")
                heads.append(value.type.declare(spelling))
                if value.root:
                    root = inner.get(value.root, value.root)
                    meaning = Value(spelling, value.type, root=root, writable=True)
                    is_pointer = declared.type.kind == "pointer"
                    meaning = meaning if is_pointer else pointers.follow(meaning)
                else:
                    meaning = variable(Root(spelling, value.type, writable=not declared.is_const))
                context.bind(name or spelling, meaning)
            statements.sequence(context)
        result = VOID if context.result in (None, AUTO) else context.result or VOID
        if not result.name:
            raise Refusal("`auto` cannot stand for what a function of Slang's returns")
        spelling = context.fresh(f"{function.name.text}_")
        lines[0] = Line(function.name, f"{result} {spelling}({', '.join(heads)}) {{")
    function.is_open = False
    return spelling, result


def call(
    context: Context, overloads: list[Function], given: list[Type | Value], values: list[Value]
) -> Value:
    name = overloads[0].name.text
    matches = [match for f in overloads if (match := _match(context, f, given, values))]
    # The header's functions overload Metal's, and do not hide them.
    is_exact = any(not any(m.costs()) and not m.function.is_open for m in matches)
    if not is_exact and (result := library.call(context, name, values)):
        return result
    if not matches:
        types = ", ".join(str(value.type) for value in values)
        raise Refusal(f"no `{name}` in the header takes ({types})")
    match = _best(name, matches)
    passed = [_as_passed(declared, value) for _, declared, value in match.parameters]

    for value in passed:
        if value.root and value.root.is_global:
            pointers.fixed_root(value)
    # A thread's own variables are copied in and out, so each must be passed only once.
    own = list(dict.fromkeys(v.root for v in passed if v.root and not v.root.is_global))
    for root in own:
        if any(other.text.startswith((f"{root.text}.", f"{root.text}[")) for other in own):
            raise Refusal(f"passing both `{root.text}` and a part of it is not supported")
    places = [
        (own.index(v.root), v.root.type, v.root.writable) if v.root in own and v.root else v.root
        for v in passed
    ]
    bound = [m.constant if isinstance(m, Value) else m for m in match.names.values()]
    key = (*bound, *places, *(value.type for value in passed))
    if key not in match.function.instances:
        match.function.instances[key] = _write(context, match, passed, own)
    spelling, type_ = match.function.instances[key]
    context.effects += 1
    texts = [root.text for root in own] + [value.bare for value in passed]
    return Value(f"{spelling}({', '.join(texts)})", type_)
