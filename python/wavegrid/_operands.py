"""Brings arrays into the types that the algorithms take, and their results back."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from . import _core
from ._array import Array, allocate
from ._dtypes import ELEMENTS, UINT32, DType, Host
from ._errors import InputError
from ._libraries import NUMPY, library_of
from ._site import Site

_WORDS = {kind: np.dtype(name) for kind, name in zip("biuf", ("i4", "i4", "i4", "f4"), strict=True)}


class Operand:
    """An array on the device. Numbers of one or two bytes are widened there, by their library."""

    __slots__ = ("site", "name", "array", "dtype", "shape")

    def __init__(self, site: Site, name: str, value: Any, wide: DType | None = None) -> None:
        library = library_of(value)
        self.site = site
        self.name = name
        self.shape, self.dtype = library.describe(name, value)
        if self.dtype.itemsize < 4 and self.dtype.kind in _WORDS:
            wide = _WORDS[self.dtype.kind] if wide is None or self.dtype.kind == "f" else wide
            value = library.convert(name, value, wide)
        self.array = site.take(name, value)

    def numbers(self) -> _core.Buffer:
        if self.dtype not in ELEMENTS:
            raise TypeError(f"{self.name} holds records, and this takes numbers")
        return self.array._buffer

    def line(self) -> _core.Buffer:
        if len(self.shape) != 1:
            raise InputError(f"{self.name} has the shape {self.shape}, and must have one axis")
        return self.numbers()

    def like(self) -> Array:
        return self.site.empty(self.shape, self.array.dtype)

    def narrowed(self, result: Any) -> Any:
        """In the dtype that was given."""
        if self.dtype == self.array.dtype:
            return result
        if isinstance(result, Array):
            raise TypeError(f"{self.name} holds {self.dtype}; convert it to {self.array.dtype}")
        return library_of(result).convert(self.name, result, self.dtype)


def from_lists(name: str, values: Any, dtype: DType) -> Host:
    host = NUMPY.to_host(name, values)
    if host.dtype.kind not in "biuf":
        raise TypeError(f"{name} takes an array of {dtype}, and a list of other things was given")
    with np.errstate(invalid="ignore", over="ignore"):
        converted = host.astype(dtype)
    if dtype.kind != "f" and not np.array_equal(converted, host):
        raise InputError(f"{name} has numbers that do not fit {dtype}")
    return converted


def rows_of(name: str, array: Array) -> _core.Buffer:
    """With each index of the first axis as one element."""
    size = math.prod(array.shape[1:]) * array.dtype.itemsize
    if size == 0:
        raise InputError(f"{name} has the shape {array.shape}, and its rows are empty")
    return array._buffer.view(_core.Element.record(size)) if array.ndim > 1 else array._buffer


def new_count(site: Site) -> Array:
    return allocate(site.device, site.queue, (), UINT32)


def read_count(site: Site, count: Array) -> int:
    host = np.empty((), UINT32)
    count._buffer.download(site.queue, host)
    return int(host)


def first_rows(site: Site, array: Array, count: int) -> Any:
    """The result of a call that had to leave room for more."""
    rows = array[:count]
    if array._owner is not None:
        rows._owner = array._owner[:count]
    if not site.library.on_host and 4 * count < len(array):  # a view would pin all that room
        small = site.empty(rows.shape, rows.dtype)
        small._buffer.copy_from(site.queue, rows._buffer)
        rows = small
    return site.give(rows)


def as_indices(result: Any) -> Any:
    return library_of(result).as_indices(result)
