"""wavegrid's own arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .._array import Array
from .._device import Device
from .._dtypes import DType, Host
from .host import Library, Shape, elsewhere, row_major_strides

if TYPE_CHECKING:
    from .._site import Site


class _Own(Library):
    rank = 2
    on_host = False

    def home(self, value: Array) -> Device:
        return value.device

    def describe(self, name: str, value: Array) -> tuple[Shape, DType]:
        return value.shape, value.dtype

    def check_writable(self, name: str, value: Array) -> None:
        pass

    def assign(self, value: Array, host: Host) -> None:
        value._buffer.upload(value.device._queue, np.ascontiguousarray(host))

    def convert(self, name: str, value: Array, dtype: DType) -> Any:
        raise TypeError(f"{name} is a device array of {value.dtype}; make it one of {dtype}")

    def take(self, site: Site, name: str, value: Array) -> Array:
        if value.device is not site.device:
            raise elsewhere(name, value.device.info.id, site)
        return value

    def take_strided(self, site: Site, name: str, value: Array) -> tuple[Array, Shape]:
        return self.take(site, name, value), row_major_strides(value.shape)

    def put_back(self, site: Site, value: Array, array: Array) -> None:
        pass

    def as_indices(self, result: Array) -> Array:
        return result

    def give(self, site: Site, array: Array) -> Array:
        return array


OWN = _Own()
