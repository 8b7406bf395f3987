"""Grids, which say their unit in their type."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any, ClassVar, SupportsIndex, TypeAlias

from ._errors import InputError

Size: TypeAlias = SupportsIndex | Sequence[SupportsIndex]

_MAX_AXIS = 2**32 - 1


def as_size(name: str, size: Any) -> tuple[int, ...]:
    """One to three axes, x first, from an integer or a sequence of them."""
    try:
        is_sequence = type(size) is tuple or (type(size) is not int and _has_length(size))
        axes = tuple(map(operator.index, size)) if is_sequence else (operator.index(size),)
    except TypeError:
        raise TypeError(f"{name} takes one to three integers, and {size!r} was given") from None
    if not 1 <= len(axes) <= 3 or min(axes) < 0 or max(axes) > _MAX_AXIS:
        raise InputError(
            f"{name} takes one to three counts from 0 to {_MAX_AXIS}, and {size!r} was given"
        )
    return axes


def as_count(name: str, value: Any) -> int:
    """None gives 0, which the library reads as its default."""
    try:
        count = 0 if value is None else operator.index(value)
    except TypeError:
        raise TypeError(f"{name} takes an integer, and {value!r} was given") from None
    if not 0 <= count <= _MAX_AXIS:
        raise InputError(f"{name} takes a count from 0 to {_MAX_AXIS}, and {count} was given")
    return count


def _has_length(value: Any) -> bool:
    return hasattr(value, "__len__") and getattr(value, "ndim", 1) != 0


class Grid:
    """The base of `Threads` and `Groups`."""

    __slots__ = ("counts", "group_size")
    in_threads: ClassVar[bool]
    counts: tuple[int, ...]
    group_size: tuple[int, ...] | None

    def __init__(self, *counts: Size, group_size: Size | None = None) -> None:
        given: Any = counts[0] if len(counts) == 1 else counts
        if type(given) is int and 0 <= given <= _MAX_AXIS:
            self.counts = (given,)
        else:
            self.counts = as_size(type(self).__name__, given)
        self.group_size = None if group_size is None else as_size("group_size", group_size)

    def __repr__(self) -> str:
        size = "" if self.group_size is None else f", group_size={self.group_size}"
        return f"{type(self).__name__}({', '.join(map(str, self.counts))}{size})"


class Threads(Grid):
    """`Threads(x, y, z)` launches exactly those threads, so groups at the edge are smaller.

    x comes first, so an image of the shape (height, width) takes `Threads(width, height)`.
    `group_size` is for a kernel that leaves its own open.
    """

    __slots__ = ()
    in_threads = True


class Groups(Grid):
    """`Groups(x, y, z)` launches so many whole groups, as Vulkan and CUDA do.

    `group_size` is for a kernel that leaves its own open.
    """

    __slots__ = ()
    in_threads = False


class IndirectGroups:
    """Launches as many groups as three uint32 on the device say when the launch runs."""

    __slots__ = ("counts", "group_size")

    def __init__(self, counts: Any, *, group_size: Size | None = None) -> None:
        self.counts = counts
        self.group_size = None if group_size is None else as_size("group_size", group_size)
