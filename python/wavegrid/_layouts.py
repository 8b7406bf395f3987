"""Moves host arrays into and out of a kernel's layout, where that is not NumPy's.

A `float3` takes 16 bytes, a matrix may lie by columns, and a struct has its own offsets.
"""

from __future__ import annotations

import math

import numpy as np

from . import _core
from ._dtypes import DType, Host
from ._errors import InputError


def shape_of(field: _core.Field) -> tuple[int, ...]:
    return tuple(count for count, _ in field.axes)


def is_plain(layout: _core.Layout) -> bool:
    """Whether its numbers lie as those of a row-major array do."""
    if layout.dense_scalar is None:
        return False
    strides = [[stride for _, stride in field.axes] for field in layout.fields]
    return all(each == sorted(each, reverse=True) for each in strides)


def _in_memory(layout: _core.Layout, field: _core.Field, memory: Host) -> Host:
    return np.ndarray(
        (*memory.shape, *shape_of(field)),
        field.scalar,
        memory if memory.size else np.empty(layout.size, np.uint8),
        field.offset,
        (*memory.strides, *(stride for _, stride in field.axes)),
    )


def _in_host(name: str, layout: _core.Layout, field: _core.Field, host: Host) -> Host:
    part = host
    for member in field.name.split(".") if field.name else ():
        if member not in (part.dtype.names or ()):
            members = ", ".join(f"{each.name} ({each.scalar})" for each in layout.fields)
            raise TypeError(
                f"{name} has no field {field.name!r}; the kernel's {layout.name} takes a "
                f"structured array with {members}"
            )
        part = part[member]
    what = f"the field {field.name!r} of {name}" if field.name else name
    if part.dtype.newbyteorder("=") != np.dtype(field.scalar):
        raise TypeError(f"{what} holds {part.dtype}, and the kernel declares {field.scalar}")
    wanted = shape_of(field)
    each = part.shape[host.ndim :] if field.name else part.shape[part.ndim - len(wanted) :]
    if each != wanted:
        raise InputError(
            f"{what} has the shape {part.shape}, and the kernel's elements need it to end in "
            f"{wanted}"
        )
    return part


def matches(name: str, layout: _core.Layout, dtype: DType) -> bool:
    """Whether a structured dtype has each field where the layout does."""
    record = np.zeros(1, dtype)
    for field in layout.fields:
        ours = _in_host(name, layout, field, record)
        theirs = _in_memory(layout, field, record)
        if (ours.ctypes.data, ours.strides[1:]) != (theirs.ctypes.data, theirs.strides[1:]):
            return False
    return True


def pack(name: str, layout: _core.Layout, host: Host) -> Host:
    """An array of opaque records of the layout's size."""
    parts = [_in_host(name, layout, field, host) for field in layout.fields]
    first = layout.fields[0]
    shape = host.shape if first.name else host.shape[: host.ndim - len(first.axes)]
    memory = np.zeros(math.prod(shape), f"V{layout.size}").reshape(shape)
    for field, part in zip(layout.fields, parts, strict=True):
        _in_memory(layout, field, memory)[...] = part
    return memory


def unpack(layout: _core.Layout, memory: Host, host: Host) -> None:
    """Back into a `host` that `pack` has taken."""
    for field in layout.fields:
        _in_host("", layout, field, host)[...] = _in_memory(layout, field, memory)
