"""Compaction and partition."""

from __future__ import annotations

import math
import numbers
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._array import Array
from ._device import DeviceLike
from ._dtypes import UINT32
from ._errors import InputError
from ._libraries import library_of
from ._operands import Operand, as_indices, first_rows, new_count, read_count, rows_of
from ._site import Site, site_for

_COMPARISONS = ("less", "less_equal", "greater", "greater_equal", "equal", "not_equal")


@dataclass(frozen=True)
class Condition:
    """Stands for flags that the device works out as it goes, from `less`, `where` and others."""

    test: str
    value: int | float | None = None
    header: str = ""


def _comparison(test: str, value: float) -> Condition:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{test} takes a number, and {value!r:.40} was given")
    return Condition(test, int(value) if isinstance(value, numbers.Integral) else float(value))


def less(value: float) -> Condition:
    """Keeps the elements that are less than `value`, which must fit their dtype."""
    return _comparison("less", value)


def less_equal(value: float) -> Condition:
    """Keeps the elements that are at most `value`."""
    return _comparison("less_equal", value)


def greater(value: float) -> Condition:
    """Keeps the elements that are greater than `value`."""
    return _comparison("greater", value)


def greater_equal(value: float) -> Condition:
    """Keeps the elements that are at least `value`."""
    return _comparison("greater_equal", value)


def equal(value: float) -> Condition:
    """Keeps the elements that equal `value`."""
    return _comparison("equal", value)


def not_equal(value: float) -> Condition:
    """Keeps the elements that do not equal `value`, NaN among them."""
    return _comparison("not_equal", value)


def where(expression: str, header: str = "") -> Condition:
    """Keeps the elements for which an expression in Slang holds, of `x` and its position `i`.

    `header` may define functions. For records of up to 32 bytes it must define their type `T`.
    """
    return Condition(expression, None, header)


def _flags(site: Site, flags: Any) -> Array:
    library = library_of(flags)
    _, dtype = library.describe("flags", flags)
    if dtype.kind not in "biu":
        raise TypeError(f"flags holds {dtype}, and takes bool or integers, or a condition")
    if dtype.itemsize not in (1, 4):
        flags = library.convert("flags", flags, np.dtype(bool))
    return site.take("flags", flags)


class _Selection:
    """Flags of the array's shape select elements, and flags of its length select rows."""

    def __init__(self, x: Any, flags: Any, device: DeviceLike) -> None:
        self.site = site_for((x, flags), device)
        self.x = Operand(self.site, "x", x)
        self.room: tuple[int, ...] = (math.prod(self.x.shape),)
        self.input = self.x.array._buffer
        self.count = new_count(self.site)
        if isinstance(flags, Condition):
            self.keep = self._selector(flags)
            return
        self.flags = _flags(self.site, flags)
        self.keep = _core.Selector.flags(self.flags._buffer)
        if self.flags.shape == self.x.shape:
            return
        if self.flags.shape != self.x.shape[:1]:
            raise InputError(
                f"flags has the shape {self.flags.shape}, and x has {self.x.shape}; give a flag "
                "for each element, or for each row"
            )
        self.room, self.input = self.x.shape, rows_of("x", self.x.array)

    def _selector(self, condition: Condition) -> _core.Selector:
        if condition.value is None:
            return _core.Selector.predicate(condition.test, condition.header)
        value = float(np.float16(condition.value)) if self.x.dtype == "f2" else condition.value
        return _core.Selector.comparison(_COMPARISONS.index(condition.test), value)

    def new_output(self) -> Array:
        return self.site.empty(self.room, self.x.array.dtype)

    def result(self, output: Array, count: int) -> Any:
        return self.x.narrowed(first_rows(self.site, output, count))


def compact(x: Any, flags: Any, *, ordered: bool = True, device: DeviceLike = None) -> Any:
    """The elements of `x` whose flags are not zero, as `x[flags != 0]`. It waits for their number.

    Args:
        flags: Of the shape of `x`, or with one for each row; or a condition, such as `greater(0)`.
        ordered: Any order is faster.
    """
    job = _Selection(x, flags, device)
    output = job.new_output()
    queue, count = job.site.queue, job.count
    _core.compact(queue, job.input, job.keep, rows_of("x", output), count._buffer, bool(ordered))
    return job.result(output, read_count(job.site, count))


def compact_indices(
    x: Any, flags: Any = None, *, ordered: bool = True, device: DeviceLike = None
) -> Any:
    """The flat positions of what `compact` keeps. With no `flags`, those where `x` is not zero."""
    if flags is None and library_of(x).describe("x", x)[1].itemsize == 1:
        site = site_for((x,), device)
        marks = _flags(site, x)
        source, keep, room = marks._buffer, _core.Selector.flags(marks._buffer), marks.size
    else:
        job = _Selection(x, not_equal(0) if flags is None else flags, device)
        site, source, keep, room = job.site, job.input, job.keep, job.room[0]
    output, count = site.empty((room,), UINT32), new_count(site)
    _core.compact_indices(site.queue, source, keep, output._buffer, count._buffer, bool(ordered))
    return as_indices(first_rows(site, output, read_count(site, count)))


def partition(x: Any, flags: Any, *, device: DeviceLike = None) -> tuple[Any, Any]:
    """What `compact` keeps, and the rest, each in order. It waits for their numbers."""
    job = _Selection(x, flags, device)
    kept, rest = job.new_output(), job.new_output()
    outputs = rows_of("x", kept), rows_of("x", rest)
    _core.partition(job.site.queue, job.input, job.keep, *outputs, job.count._buffer)
    count = read_count(job.site, job.count)
    return job.result(kept, count), job.result(rest, job.room[0] - count)
