"""NumPy, whose ways are the default for every library."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._array import Array, allocate, upload
from .._device import Device
from .._dtypes import DType, Host, as_dtype
from .._errors import InputError

if TYPE_CHECKING:
    from .._site import Site

Shape = tuple[int, ...]

TOP_RANK = 3  # of libraries that have a current stream


def row_major_strides(shape: Shape) -> Shape:
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def span_of(shape: Shape, strides: Shape) -> int:
    """The elements from the first to the last, where no stride is negative."""
    return 0 if 0 in shape else 1 + sum((n - 1) * s for n, s in zip(shape, strides, strict=True))


def read_only(name: str) -> InputError:
    return InputError(f"{name} is read-only, and the call writes it; pass a copy")


def elsewhere(name: str, home: str, site: Site) -> InputError:
    return InputError(
        f"{name} is on {home}, and the call runs on {site.device.info.id}; move it with "
        "wavegrid.array(x, device=...), or leave the device out"
    )


class Library:
    """NumPy, and all that it takes for an array. The others derive from it."""

    rank = 0
    """A call runs where its array of the highest rank lies, and gives results of that library."""
    on_host = True

    def __init__(self) -> None:
        self.dtypes: dict[Any, DType] = {}
        """The library's own dtypes that `wrap` takes, as far as they have been met."""

    def wrap(self, site: Site, value: Any, dtype: DType) -> _core.Buffer | None:
        """A shortcut for `take`, if the value needs neither a copy nor a complaint."""
        return None

    def of(self, value: Any) -> Library:
        """One type may hold arrays in several places."""
        return self

    def home(self, value: Any) -> Device | None:
        return None

    def queue(self, value: Any, device: Device) -> tuple[_core.Queue, int]:
        """Where work must go to follow the library's own, and that stream as DLPack names it."""
        return device._queue, 1

    def to_host(self, name: str, value: Any) -> Host:
        if type(value) is np.ndarray:
            return value
        # `np.ma.is_masked` fails on records.
        if isinstance(value, np.ndarray) and b"\1" in np.ma.getmask(value).tobytes():
            raise TypeError(
                f"{name} has masked elements, and a device knows no mask; pass its .filled(...) "
                "or .compressed()"
            )
        try:
            return np.asarray(value)
        except ValueError as error:
            raise InputError(f"{name} is no array: {error}") from None

    def from_host(self, host: Host, like: Any) -> Any:
        return host

    def describe(self, name: str, value: Any) -> tuple[Shape, DType]:
        host = self.to_host(name, value)
        return host.shape, as_dtype(name, host.dtype)

    def check_writable(self, name: str, value: Any) -> None:
        if not isinstance(value, np.ndarray):
            raise TypeError(
                f"{name} is a {type(value).__name__}, and the call writes it; pass an array"
            )
        if not value.flags.writeable:
            raise read_only(name)
        if 0 in value.strides and value.size:
            axes = zip(value.shape, value.strides, strict=True)
            if any(count > 1 and step == 0 for count, step in axes):
                raise InputError(f"{name} is broadcast, and the call writes it; pass a copy")

    def assign(self, value: Any, host: Host) -> None:
        value[...] = host

    def convert(self, name: str, value: Any, dtype: DType) -> Any:
        return self.to_host(name, value).astype(dtype)

    def take(self, site: Site, name: str, value: Any) -> Array:
        return upload(name, site.device, site.queue, self.to_host(name, value))

    def take_strided(self, site: Site, name: str, value: Any) -> tuple[Array, Shape]:
        host = self.to_host(name, value)
        if any(stride < 0 or stride % max(host.itemsize, 1) != 0 for stride in host.strides):
            return upload(name, site.device, site.queue, host), row_major_strides(host.shape)
        strides = tuple(stride // max(host.itemsize, 1) for stride in host.strides)
        span = (span_of(host.shape, strides),)
        flat = np.lib.stride_tricks.as_strided(host, span, (host.itemsize,), writeable=False)
        array = upload(name, site.device, site.queue, flat)
        array.shape = host.shape
        return array, strides

    def put_back(self, site: Site, value: Any, array: Array) -> None:
        self.assign(value, array.numpy())

    def empty(self, site: Site, shape: Shape, dtype: DType) -> Array:
        return allocate(site.device, site.queue, shape, dtype)

    def give(self, site: Site, array: Array) -> Any:
        return self.from_host(array.numpy(), site.lead)

    def as_indices(self, result: Any) -> Any:
        """From uint32 to the type that the library counts and indexes with."""
        return result.astype(np.int64)


NUMPY = Library()
