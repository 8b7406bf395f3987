"""Makes a whole Slang kernel: the parameters, the header and the body, under the user's lines."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from . import expressions, header, operators, statements
from .context import Context, Line
from .preprocess import Preprocessor
from .tokens import Refusal, Token, tokenize
from .types import BOOL, INT, LONG, OF_DTYPE, VOID, Type, pointer_to, promoted
from .values import Root, Value, constant_of, convert, integer, variable

_MOVES = ("=", "+=", "-=", "++", "--")


class Text(NamedTuple):
    name: str
    source: str
    header: str

    def file(self, part: str) -> str:
        """What messages call `source` or `header`."""
        return f"{self.name}.{part}"


class Input(NamedTuple):
    name: str
    dtype: str
    ndim: int
    by_value: bool = False  # a scalar that the host has, which needs no buffer


class Output(NamedTuple):
    name: str
    dtype: str


@dataclass
class Adapted:
    code: str = ""  # to compile as `Text.file("source")`
    listing: str = ""  # the same for reading
    # Slang's name of each parameter that there is, by the array's name and its role: `data`,
    # `shape` or `strides`.
    parameters: dict[tuple[str, str], str] = field(default_factory=dict)


class _Signature:
    """Declares the parameters and gives the body its names for them."""

    def __init__(self, context: Context, body: list[Token], adapted: Adapted) -> None:
        self._context, self._adapted = context, adapted
        self._named = {token.text for token in body}
        pairs = list(zip(body, body[1:], strict=False))
        self._moved = {a.text for a, b in pairs if b.text in _MOVES}
        self._moved |= {b.text for a, b in pairs if a.text in ("++", "--")}

    def _parameter(self, name: str, role: str, declaration: str) -> str:
        spelling = self._context.fresh(name if role == "data" else f"{name}_{role}")
        self._context.globals.append(Line(None, declaration.format(spelling)))
        self._adapted.parameters[name, role] = spelling
        return spelling

    def _bind_pointer(self, name: str, root: Root) -> None:
        value = Value("0", pointer_to(root.type.element), root=root)
        if name in self._moved:
            value = Value(self._context.fresh(f"{name}_at"), value.type, root=root, writable=True)
            self._context.emit(None, f"int {value.text} = 0;")
        self._context.bind(name, value)

    def _buffer(self, name: str, dtype: str, writable: bool) -> Root:
        type_ = OF_DTYPE[dtype]
        stored = OF_DTYPE["uint8"] if type_ == BOOL else type_
        spelling = self._parameter(
            name, "data", f"{'RW' * writable}StructuredBuffer<{stored}> {{}};"
        )
        return Root(spelling, Type("array", target=type_), True, writable, type_ == BOOL)

    def add_output(self, output: Output) -> None:
        self._bind_pointer(output.name, self._buffer(*output, writable=True))

    def add_input(self, given: Input) -> None:
        name, type_ = given.name, OF_DTYPE[given.dtype]
        if name in self._named and given.by_value:
            # Narrow types in a uniform block are an optional feature.
            passed = OF_DTYPE["float32"] if given.dtype == "float16" else promoted(type_)
            spelling = self._parameter(name, "data", f"uniform {passed} {{}};")
            value = variable(Root(spelling, passed, is_global=True, writable=False))
            self._context.bind(name, value if passed == type_ else convert(value, type_))
        elif name in self._named:
            root = self._buffer(name, given.dtype, writable=False)
            if given.ndim == 0:
                self._context.bind(name, Value(f"{root.text}[0]", type_, root=root))
            else:
                self._bind_pointer(name, root)

        if f"{name}_ndim" in self._named:
            self._context.bind(f"{name}_ndim", integer(given.ndim))
        for role in ("shape", "strides"):
            if f"{name}_{role}" in self._named:
                axes = Type("array", target=INT, count=max(given.ndim, 1))
                spelling = self._parameter(name, role, f"uniform {axes.declare('{}')};")
                self._bind_pointer(f"{name}_{role}", Root(spelling, axes, True, False))


def _evaluate(context: Context, tokens: list[Token]) -> int:
    with context.reading(tokens):
        return constant_of(expressions.expression(context), "a condition of `#if`")


def _numbered(text: Text, lines: list[Line]) -> str:
    result = []
    for origin, code in lines:
        part, line = (origin.part, origin.line) if origin else ("generated", 1)
        result.append(f'#line {line} "{text.file(part)}"\n{code}')
    # Reports quote the last line that has a number, so these stand in for what was made of them.
    for part, own in (("header", text.header), ("source", text.source)):
        result.append(f'#if 0\n#line 1 "{text.file(part)}"\n{own}\n\n#line 0\n#endif')
    return "\n".join(result)


def _translate(
    context: Context,
    text: Text,
    inputs: Sequence[Input],
    outputs: Sequence[Output],
    template: Mapping[str, int | str],
) -> Adapted:
    adapted = Adapted()
    preprocessor = Preprocessor(lambda tokens: _evaluate(context, tokens))
    head = preprocessor.run(tokenize(text.header, "header"))
    body = preprocessor.run(tokenize(text.source, "source"))

    context.emit(None, "import metal;")
    context.emit(None, operators.REMAINDER)
    axes = [context.fresh(f"threadgroup_{axis}") for axis in "xyz"]
    for index, axis in enumerate(axes):
        context.emit(None, f"[vk::constant_id({index})] const uint {axis} = 1;")
    with context.reading(head):
        header.read(context)
    opening = f"[numthreads({', '.join(axes)})] void main()"
    with context.function(VOID), context.block(None, opening):
        signature = _Signature(context, body, adapted)
        for given in inputs:
            signature.add_input(given)
        for output in outputs:
            signature.add_output(output)
        for name, value in template.items():
            if isinstance(value, str):
                context.bind(name, OF_DTYPE[value])
            else:
                wide = INT if -(1 << 31) <= value < 1 << 31 else LONG
                context.bind(name, integer(value, BOOL if isinstance(value, bool) else wide))
        with context.reading(body):
            context.scope = context.scope.new_child()
            statements.sequence(context)
    adapted.code = _numbered(text, context.globals)
    adapted.listing = "\n".join(line.text for line in context.globals)
    return adapted


def adapt(
    text: Text,
    inputs: Sequence[Input],
    outputs: Sequence[Output],
    template: Mapping[str, int | str],
) -> Adapted:
    """In `template`, a string is a dtype's name. A `Refusal` from here has its token."""
    context = Context()
    try:
        return _translate(context, text, inputs, outputs, template)
    except RecursionError:
        raise Refusal("this is nested too deeply", context.cursor.last) from None
    except Refusal as refusal:
        refusal.token = refusal.token or context.cursor.last
        raise
