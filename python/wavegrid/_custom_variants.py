"""A custom kernel's text and names, and the program that they make for one set of types.

The adapter is imported where it is used, so that `import wavegrid` does without it.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from ._dtypes import ELEMENTS, DType, as_dtype
from ._errors import InputError
from ._program import Program

if TYPE_CHECKING:
    from ._msl import Input, Output, Text

Template: TypeAlias = Sequence[tuple[str, Any]]

MAX_CHARACTERS = 1 << 18


def as_text(argument: str, text: Any) -> str:
    if not isinstance(text, str):
        raise TypeError(f"{argument} takes a str, and a {type(text).__name__} was given")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{argument} has {len(text)} characters, and may have {MAX_CHARACTERS}")
    if "\0" in text:
        raise InputError(f"{argument} has a NUL character")
    return re.sub(r"\r\n?", "\n", text)


def as_names(argument: str, names: Any) -> tuple[str, ...]:
    from ._msl import is_keyword

    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise TypeError(f"{argument} takes a list of names, and {names!r:.80} was given")
    for name in names:
        if not (name.isascii() and name.isidentifier()):
            raise InputError(f"{argument} has {name!r:.80}, which is not an identifier")
        if is_keyword(name):
            raise InputError(f"{argument} has {name!r}, which is a keyword or a type in Metal")
    return tuple(names)


def check_count(argument: str, items: Any, names: tuple[str, ...]) -> None:
    if not isinstance(items, list | tuple):
        raise TypeError(f"{argument} takes a list, and a {type(items).__name__} was given")
    if len(items) != len(names):
        raise InputError(
            f"{argument} has {len(items)} items, and needs {len(names)}: one for each of "
            f"{list(names)}"
        )


def _number_dtype(argument: str, given: Any) -> DType:
    dtype = as_dtype(argument, given)
    if dtype not in ELEMENTS:
        raise TypeError(f"{argument} has the dtype {dtype}, and a custom kernel takes no records")
    return dtype


def _template_value(name: str, value: Any) -> int | str:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, int | np.integer):
        if not -(2**63) <= int(value) < 2**63:
            raise InputError(f"the template {name!r} is {value}, which does not fit in 64 bits")
        return int(value)
    if isinstance(value, float | np.generic | np.ndarray):
        raise TypeError(
            f"the template {name!r} takes a bool, an int or a dtype, and {value!r:.40} was given; "
            "pass that as an input"
        )
    return _number_dtype(f"the template {name!r}", value).name


class Variant(NamedTuple):
    """An index counts the inputs and then the outputs. A name is the parameter's in Slang."""

    program: Program
    listing: str
    dtypes: list[DType]  # of the outputs
    buffers: list[tuple[str, int]]
    values: list[tuple[str, int, str]]  # with the role: `data`, `shape` or `strides`


class Definition(NamedTuple):
    name: str
    input_names: tuple[str, ...]
    output_names: tuple[str, ...]
    source: str
    header: str
    ensure_row_contiguous: bool
    width: int

    @property
    def text(self) -> Text:
        from ._msl import Text

        return Text(self.name, self.source, self.header)

    def check(self, template_names: tuple[str, ...] = ()) -> None:
        if not isinstance(self.name, str):
            raise TypeError(f"name takes a str, and {self.name!r:.80} was given")
        if not re.fullmatch(r"\w{1,200}", self.name, re.ASCII):
            raise InputError(f"name is {self.name!r:.80}, and takes 1 to 200 letters, digits or _")
        if not self.output_names:
            raise InputError("output_names is empty, and a kernel needs an output")
        roles = ("shape", "strides", "ndim")
        seen = {f"{x}_{role}": f"the {role} of {x!r}" for x in self.input_names for role in roles}
        for argument, names in (
            ("input_names", self.input_names),
            ("output_names", self.output_names),
            ("template", template_names),
        ):
            for name in names:
                if name in seen:
                    raise InputError(f"{argument} has {name!r}, which is already {seen[name]}")
                seen[name] = f"in {argument}"

    def variant(self, forms: list[Any], output_dtypes: Any, template: Any) -> Variant:
        """`forms` has each input's dtype and then its number of axes, or None for a value."""
        from ._msl import Input, Output

        check_count("output_dtypes", output_dtypes, self.output_names)
        pairs = [] if template is None else template
        if not isinstance(pairs, list | tuple) or not all(
            isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs
        ):
            raise TypeError(f"template takes (name, value) pairs, and {template!r:.80} was given")
        self.check(as_names("template", [name for name, _ in pairs]))
        inputs = [
            Input(name, _number_dtype(f"the input {name!r}", dtype).name, axes or 0, axes is None)
            for name, dtype, axes in zip(self.input_names, forms[::2], forms[1::2], strict=True)
        ]
        outputs = [
            Output(name, _number_dtype(f"{name!r} in output_dtypes", dtype).name)
            for name, dtype in zip(self.output_names, output_dtypes, strict=True)
        ]
        values = [(n, _template_value(n, v), isinstance(v, bool | np.bool_)) for n, v in pairs]
        return _build(self, tuple(inputs), tuple(outputs), tuple(values))

    def explained(self, error: InputError) -> InputError:
        """With the user's own text, if it is the compiler's."""
        from ._msl import at_own_lines

        return InputError(at_own_lines(self.text, str(error)))


# Programs often make the same kernel anew for each call.
@functools.lru_cache(256)
def _build(
    definition: Definition,
    inputs: tuple[Input, ...],
    outputs: tuple[Output, ...],
    template: tuple[tuple[str, int | str, bool], ...],
) -> Variant:
    import hashlib

    from ._msl import Refusal, adapt, describe

    text = definition.text
    try:
        adapted = adapt(text, inputs, outputs, {name: value for name, value, _ in template})
    except Refusal as refusal:
        raise InputError(describe(text, refusal)) from None
    code = adapted.code.encode(errors="replace")
    token = hashlib.sha256(b"%d %b" % (definition.width, code)).digest()
    program = Program(
        code, text.file("source"), width=definition.width, is_generated=True, token=token
    )
    variant = Variant(program, adapted.listing, [np.dtype(o.dtype) for o in outputs], [], [])
    names = definition.input_names + definition.output_names
    by_value = {given.name for given in inputs if given.by_value}
    for (name, role), spelling in adapted.parameters.items():
        if role == "data" and name not in by_value:
            variant.buffers.append((spelling, names.index(name)))
        else:
            variant.values.append((spelling, names.index(name), role))
    return variant
