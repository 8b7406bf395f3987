"""Kernels from a body in Metal's language, as MLX's `metal_kernel` makes them."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._array import Array, as_shape
from ._custom_variants import Definition, Template, Variant, as_names, as_text, check_count
from ._device import DeviceLike
from ._errors import InputError
from ._grid import Size, Threads, as_count, as_size
from ._libraries.host import Shape, row_major_strides
from ._site import Site, site_for

_MAX_ELEMENTS = 2**31 - 1
_MAX_VARIANTS = 1024

_SCALARS = {bool: np.dtype(bool), int: np.dtype(np.int32), float: np.dtype(np.float32)}


def _too_large(name: str, count: int) -> InputError:
    return InputError(f"{name} spans {count} elements, and a kernel indexes {_MAX_ELEMENTS}")


@functools.lru_cache(1024)
def _threads(grid: Size, threadgroup: Size) -> Threads:
    group = as_size("threadgroup", threadgroup)
    if 0 in group:
        raise InputError(f"threadgroup is {group}, and needs at least 1 thread along each axis")
    # An edge group has only the threads that are left, which is MLX's clamping.
    return Threads(as_size("grid", grid), group_size=(*group, 1, 1)[:3])


@functools.lru_cache(1024)
def _shape(shape: Any) -> Shape:
    axes = as_shape("a shape in output_shapes", shape)
    if math.prod(axes) > _MAX_ELEMENTS:
        raise _too_large("a shape in output_shapes", math.prod(axes))
    return axes


_row_major_strides = functools.lru_cache(1024)(row_major_strides)


def _take_strided(site: Site, name: str, value: Any) -> tuple[Array, Shape]:
    array, strides = site.take_strided(name, value)
    span = 1 + sum((count - 1) * step for count, step in zip(array.shape, strides, strict=True))
    if span > _MAX_ELEMENTS:
        raise _too_large(name, span)
    return array, strides


class CustomKernel:
    """A kernel body with its names. `wavegrid.kernel` makes one.

    It is compiled for each set of dtypes, numbers of axes and templates that it is called with.
    It pickles as its text, and threads can share it.
    """

    def __init__(self, definition: Definition, device: DeviceLike) -> None:
        self._definition = definition
        self._device = device
        self._labels = [f"the input {name!r}" for name in definition.input_names]
        self._variants: dict[tuple[Any, ...], Variant] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return CustomKernel, (self._definition, self._device)

    def __repr__(self) -> str:
        own = self._definition
        inputs, outputs = ", ".join(own.input_names), ", ".join(own.output_names)
        return f"<wavegrid.CustomKernel {own.name}({inputs}) -> {outputs}>"

    def __call__(
        self,
        *,
        inputs: Sequence[Any],
        output_shapes: Sequence[Sequence[int]],
        output_dtypes: Sequence[Any],
        grid: Size,
        threadgroup: Size,
        template: Template | None = None,
        init_value: float | None = None,
        verbose: bool = False,
        device: DeviceLike = None,
    ) -> list[Any]:
        """Runs the kernel, and returns its outputs as arrays of the inputs' library.

        Args:
            inputs: An array or a number for each input name. Numbers and 0-d arrays are scalars
                in the body.
            output_shapes, output_dtypes: One of each for each output name.
            grid: Exactly so many threads, x first.
            threadgroup: The threads of a group. Groups at the grid's edge are smaller.
            template: Pairs of a name and a bool, an int or a dtype, which the body sees as
                constants and types.
            init_value: Fills every output before the kernel runs.
            verbose: Prints the Slang that is compiled.
            device: By default the kernel's, or else where the inputs lie.
        """
        own, labels = self._definition, self._labels
        if type(inputs) is not list or len(inputs) != len(labels):
            check_count("inputs", inputs, own.input_names)
        if type(output_shapes) is not list or len(output_shapes) != len(own.output_names):
            check_count("output_shapes", output_shapes, own.output_names)
        try:
            threads = _threads(grid, threadgroup)  # type: ignore[arg-type]
            shapes = list(map(_shape, output_shapes))
        except TypeError:  # lists and arrays cannot be looked up
            threads = _threads.__wrapped__(grid, threadgroup)
            shapes = list(map(_shape.__wrapped__, output_shapes))
        site = site_for(inputs, self._device if device is None else device)

        # Each input's dtype and number of axes, which is None for a scalar that the host has.
        forms: list[Any] = []
        taken: list[Any] = []
        strides: dict[int, Shape] = {}
        for value in inputs:
            kind = type(value)
            if kind in _SCALARS:
                is_wide = kind is int and not -(2**31) <= value < 2**31
                forms += (np.dtype(np.int64) if is_wide else _SCALARS[kind], None)
            elif (
                kind is not Array and isinstance(value, np.generic | np.ndarray) and not value.ndim
            ):
                forms += (value.dtype, None)
                value = value.item()
            else:
                label = labels[len(taken)]
                if own.ensure_row_contiguous:
                    value = site.take(label, value)
                else:
                    value, strides[len(taken)] = _take_strided(site, label, value)
                if math.prod(value.shape) > _MAX_ELEMENTS:
                    raise _too_large(label, value.size)
                forms += (value.dtype, len(value.shape))
            taken.append(value)

        variant = self._variant(forms, output_dtypes, template)
        if verbose:
            print(f"Generated source for `{own.name}`:\n{variant.listing}")
        outputs = list(map(site.empty, shapes, variant.dtypes))
        if init_value is not None:
            for output in outputs:
                site.fill("init_value", output, init_value)

        taken += outputs
        arguments = {name: taken[index]._buffer for name, index in variant.buffers}
        for name, index, role in variant.values:
            value = taken[index]
            if role != "data":
                axes = getattr(value, "shape", ())
                if role == "strides":
                    axes = strides.get(index) or _row_major_strides(axes)
                value = list(axes) or [1]
            elif type(value) is bool:
                value = int(value)
            arguments[name] = value
        try:
            site.launch(variant.program, threads, arguments)
        except InputError as error:
            raise own.explained(error) from None
        return list(map(site.give, outputs))

    def _variant(self, forms: list[Any], dtypes: Any, template: Any) -> Variant:
        try:
            parts = [len(dtypes), *forms, *dtypes]
            for name, value in template or ():
                parts += (name, value, type(value))  # since True == 1 == 1.0
            key = tuple(parts)
            return self._variants[key]
        except KeyError:
            variant = self._definition.variant(forms, dtypes, template)
            if len(self._variants) >= _MAX_VARIANTS:
                self._variants.clear()
            return self._variants.setdefault(key, variant)
        except (TypeError, ValueError):
            pass
        return self._definition.variant(forms, dtypes, template)


def kernel(
    name: str,
    input_names: Sequence[str],
    output_names: Sequence[str],
    source: str,
    header: str = "",
    ensure_row_contiguous: bool = True,
    atomic_outputs: bool = False,
    *,
    width: int | None = None,
    device: DeviceLike = None,
) -> CustomKernel:
    """Makes a kernel from a body in a subset of Metal's language, as MLX's `metal_kernel` does.

    The text is compiled by the first call, which gives it its types. docs/mlx.md lists the subset.

    Args:
        name: Names the kernel in messages.
        input_names, output_names: What the body calls its arrays. For an input `x`, it also has
            `x_shape`, `x_strides` and `x_ndim`.
        source: The body, of up to 262,144 characters.
        header: Functions, constants and macros for it, of up to as many.
        ensure_row_contiguous: If false, inputs are passed as they lie, with their own strides.
        atomic_outputs: It changes nothing, since the atomic functions work on every output.
        width: Pins the wave width. Give 32 for a body that counts on Apple's.
        device: By default, a call runs where its arrays lie, or else on `wavegrid.device()`.
    """
    definition = Definition(
        name,
        as_names("input_names", input_names),
        as_names("output_names", output_names),
        as_text("source", source),
        as_text("header", header),
        bool(ensure_row_contiguous),
        as_count("width", width),
    )
    definition.check()
    return CustomKernel(definition, device)
