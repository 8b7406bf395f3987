"""An array in a device's memory."""

from __future__ import annotations

import math
import operator
from typing import Any

import numpy as np

from . import _core
from ._device import Device
from ._dtypes import ELEMENTS, DType, Host, as_dtype, element_of
from ._errors import InputError

DLPACK_CPU = 1
DLPACK_CUDA = 2


def as_shape(name: str, shape: Any) -> tuple[int, ...]:
    try:
        axes = tuple(map(operator.index, shape if hasattr(shape, "__len__") else (shape,)))
    except TypeError:
        raise TypeError(f"{name} takes integers, and {shape!r} was given") from None
    if axes and (min(axes) < 0 or math.prod(axes) >= 2**60):
        raise InputError(f"{name} is {axes}, and an array has from 0 to 2^60 elements")
    return axes


class Array:
    """A row-major array that stays on a device between calls. `wavegrid.array` makes one.

    Kernels and algorithms that are given one queue their work and return at once. `numpy()`, or
    `np.asarray`, waits for what it needs. It has no arithmetic of its own.
    """

    __slots__ = ("shape", "dtype", "device", "_buffer", "_owner", "__weakref__")

    def __init__(
        self,
        buffer: _core.Buffer,
        shape: tuple[int, ...],
        dtype: DType,
        device: Device,
        owner: Any = None,
    ) -> None:
        self.shape = shape
        self.dtype = dtype
        self.device = device
        self._buffer = buffer
        self._owner = owner  # another library's array, if the memory is that one's

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    def numpy(self) -> Host:
        """Waits for the work that writes the array, and copies it to the host."""
        host = np.empty(self.shape, self.dtype)
        self._buffer.download(self.device._queue, host)
        return host

    def tolist(self) -> Any:
        """As nested lists."""
        return self.numpy().tolist()

    def item(self) -> Any:
        """The only element, as a Python number."""
        return self.numpy().item()

    def reshape(self, *shape: Any) -> Array:
        """The same memory in another shape, in which one axis may be -1."""
        try:
            axes = np.broadcast_to(np.uint8(0), (self.size,)).reshape(*shape).shape
        except ValueError as error:
            raise InputError(f"shape: {error}") from None
        return Array(self._buffer, axes, self.dtype, self.device, self._owner)

    def view(self, dtype: Any) -> Array:
        """The same bytes as another dtype. The last axis changes if its size differs."""
        new = as_dtype("dtype", dtype)
        shape = self.shape
        if new.itemsize != self.dtype.itemsize:
            if not shape or shape[-1] * self.dtype.itemsize % new.itemsize != 0:
                raise InputError(f"dtype: rows of {self!r} are no whole number of {new}")
            shape = (*shape[:-1], shape[-1] * self.dtype.itemsize // new.itemsize)
        buffer = self._buffer.view(element_of("dtype", new))
        return Array(buffer, shape, new, self.device, self._owner)

    def __getitem__(self, index: int | slice) -> Array:
        """A row, or a run of rows, which shares this memory."""
        try:
            rows = range(len(self))[index]
        except IndexError:
            raise IndexError(f"row {index} is outside {self!r}") from None
        except TypeError:
            rows = None
        if rows is None or (isinstance(rows, range) and rows.step != 1):
            raise TypeError(
                "a device array takes one index, or one slice with no step; use numpy() for more"
            )
        each = math.prod(self.shape[1:])
        if isinstance(rows, range):
            first, shape = rows.start, (len(rows), *self.shape[1:])
        else:
            first, shape = rows, self.shape[1:]
        buffer = self._buffer.slice(first * each, math.prod(shape))
        return Array(buffer, shape, self.dtype, self.device, self._owner)

    def __setitem__(self, index: Any, values: Any) -> None:
        """Queues a write of a row, a run of rows, or with `...` of all."""
        from ._creation import assign

        assign(self if index is ... else self[index], values)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array with no axes has no length")
        return self.shape[0]

    def __bool__(self) -> bool:
        return bool(self.numpy())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __eq__(self, other: object) -> Any:
        return self.numpy() == other

    def __ne__(self, other: object) -> Any:
        return self.numpy() != other

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Host:
        if copy is False:
            raise ValueError("a device array cannot reach NumPy without a copy")
        return np.asarray(self.numpy(), dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        ordinal = self.device._cuda_ordinal
        return (DLPACK_CPU, 0) if ordinal is None else (DLPACK_CUDA, ordinal)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """Lends the memory of an array on CUDA. Any other is copied to the host."""
        if self.dtype not in ELEMENTS:
            raise BufferError("DLPack has no records; take a view of numbers")
        version = {} if max_version is None else {"max_version": max_version}
        ordinal = self.device._cuda_ordinal
        wanted = self.__dlpack_device__() if dl_device is None else tuple(dl_device)
        if wanted == (DLPACK_CPU, 0):
            if copy is False:
                raise BufferError("a device array cannot reach the host without a copy")
            return self.numpy().__dlpack__(**version)  # type: ignore[arg-type]
        if ordinal is None or wanted != self.__dlpack_device__():
            raise BufferError(f"{self!r} cannot move to DLPack's device {wanted}")
        lent = self
        if copy:
            lent = allocate(self.device, self.device._queue, self.shape, self.dtype)
            lent._buffer.copy_from(self.device._queue, self._buffer)
        # CUDA orders the legacy default stream after the device's own, and -1 asks for no order.
        if stream != -1 and (stream not in (None, 0, 1) or self.device._has_used_side_streams):
            self.device.wait()
        tensor: Any = _core.lend(lent._buffer, self.shape, self.dtype.kind, ordinal)
        return tensor.__dlpack__(**version)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.numpy(), self.device)

    def __repr__(self) -> str:
        return f"<wavegrid.Array {self.shape} of {self.dtype} on {self.device.info.id}>"


def allocate(
    device: Device, queue: _core.Queue, shape: tuple[int, ...], dtype: DType, zeroed: bool = False
) -> Array:
    element = ELEMENTS.get(dtype) or element_of("dtype", dtype)
    return Array(_core.allocate(queue, element, math.prod(shape), zeroed), shape, dtype, device)


def upload(name: str, device: Device, queue: _core.Queue, host: Host) -> Array:
    dtype = host.dtype if host.dtype.isnative else host.dtype.newbyteorder("=")
    element_of(name, dtype)
    # The device refuses a size before the host has tried to make a contiguous copy of it.
    array = allocate(device, queue, host.shape, dtype)
    array._buffer.upload(queue, np.ascontiguousarray(host, dtype))
    return array


def _restore(host: Host, device: Device) -> Array:
    return upload("array", device, device._queue, host)
