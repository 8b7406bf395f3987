"""Where one call runs, and how its arrays get there and back."""

from __future__ import annotations

from collections.abc import Iterable
from contextvars import ContextVar
from typing import Any, Protocol

import numpy as np

from ._array import Array
from ._device import Device, DeviceLike, resolve
from ._dtypes import DType, Host
from ._errors import InputError
from ._grid import Grid, IndirectGroups
from ._libraries import NUMPY, OWN, TOP_RANK, Library, Shape, library_of
from ._program import Program


class Site:
    """It serves one call. In its methods, `name` is how an error refers to the value."""

    __slots__ = ("device", "library", "lead", "queue", "stream", "kept", "must_wait", "quick_type")

    def __init__(self, device: Device, library: Library, lead: Any) -> None:
        self.device = device
        self.library = library
        self.lead = lead  # the array that chose the library
        self.kept: list[Any] = []  # other libraries' memory, until the work on it is queued
        self.must_wait = False  # for the sake of a lender that works in another stream
        self.quick_type: Any = None  # for which the library's `wrap` may do
        if library.rank < TOP_RANK or device._cuda_ordinal is None:
            self.queue, self.stream = device._queue, 1
        else:
            self.queue, self.stream = library.queue(lead, device)
            self.quick_type = type(lead)

    def take(self, name: str, value: Any) -> Array:
        """The value on the device in row-major order, which may be a copy."""
        if type(value) is Array and value.device is self.device:
            return value
        if self.quick_type is value.__class__:
            dtype = self.library.dtypes.get(value.dtype)
            if dtype is not None and (buffer := self.library.wrap(self, value, dtype)):
                self.kept.append(value)
                return Array(buffer, tuple(value.shape), dtype, self.device, value)
        return library_of(value).take(self, name, value)

    def take_strided(self, name: str, value: Any) -> tuple[Array, Shape]:
        """The value's memory as it lies, only to be read by a kernel, and its strides in elements.

        Memory with a negative stride is copied into row-major order first.
        """
        return library_of(value).take_strided(self, name, value)

    def put_back(self, value: Any, array: Array) -> None:
        """Makes `value` hold what work wrote to the `array` that `take` gave for it."""
        if value is not array:
            self.settle()
            library_of(value).put_back(self, value, array)

    def assign(self, value: Any, host: Host) -> None:
        """Makes `value` hold a result that has come to the host."""
        library_of(value).assign(value, host)

    def empty(self, shape: Shape, dtype: DType) -> Array:
        """Room for a result."""
        return self.library.empty(self, shape, dtype)

    def fill(self, name: str, array: Array, number: Any) -> None:
        try:
            element = np.array(number, array.dtype).reshape(())
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"{name} is {number!r}, which is no {array.dtype}") from None
        array._buffer.fill(self.queue, element.tobytes())

    def give(self, array: Array) -> Any:
        """What `empty` gave, as an array of the caller's library."""
        if self.must_wait:
            self.settle()
        return self.library.give(self, array)

    def launch(
        self, program: Program, grid: Grid | IndirectGroups, arguments: dict[str, Any]
    ) -> None:
        """Each argument is an int, a float, a flat list of numbers, or an Array's `_buffer`."""
        kernel = (self.device._kernels.get(program.token) or program.on(self.device)).kernel
        if isinstance(grid, Grid):
            kernel.launch(self.queue, grid, grid.group_size, arguments)
        else:
            counts = self.take("IndirectGroups' counts", grid.counts)
            if counts.dtype.kind not in "iu" or counts.dtype.itemsize != 4:
                raise TypeError(f"IndirectGroups' counts are {counts.dtype}, and must be uint32")
            kernel.launch(self.queue, counts._buffer, grid.group_size, arguments)
        if self.must_wait:
            self.settle()

    def settle(self) -> None:
        """Call it after the last work is queued: lenders in other streams cannot wait for that."""
        if self.must_wait:
            self.queue.wait()
            self.must_wait = False


class Session(Protocol):
    """Takes over the calls that `check`, `profile`, `plan` and `tune` make."""

    def site(self, device: DeviceLike, library: Library, lead: Any) -> Site: ...


session: ContextVar[Session | None] = ContextVar("wavegrid.session", default=None)


def _lead_among(values: Iterable[Any]) -> tuple[Library, Any]:
    library, lead = NUMPY, None
    for value in values:
        kind = type(value)
        if kind is int or kind is float:
            continue
        if kind is Array:
            other: Library = OWN
        elif kind is list or kind is tuple:
            other, value = _lead_among(value[:1])
        else:
            other = library_of(value)
        if other.rank > library.rank:
            library, lead = other, value
            if library.rank == TOP_RANK:
                break
    return library, lead


def home_for(device: DeviceLike, library: Library, lead: Any) -> Device:
    return (device is None and library.home(lead)) or resolve(device)


def site_for(values: Iterable[Any], device: DeviceLike = None) -> Site:
    """With no device, a call runs where its arrays lie, or else on the default device."""
    library, lead = _lead_among(values)
    current = session.get()
    if current is not None:
        return current.site(device, library, lead)
    return Site(home_for(device, library, lead), library, lead)
