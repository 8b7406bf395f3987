"""CuPy, in whose current stream work is queued."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._array import Array
from .._device import Device
from .._dtypes import DType, Host, as_dtype
from .dlpack import Cuda
from .host import TOP_RANK, Library, Shape

if TYPE_CHECKING:
    from .._site import Site

_PER_THREAD_STREAM = 2


class _CuPy(Cuda):
    rank = TOP_RANK

    def of(self, value: Any) -> Library:
        return self

    def ordinal(self, value: Any) -> int:
        return int(value.device.id)

    def queue(self, value: Any, device: Device) -> tuple[_core.Queue, int]:
        stream = sys.modules["cupy"].cuda.get_current_stream(self.ordinal(value))
        if stream.ptr == _PER_THREAD_STREAM:  # which wavegrid cannot join
            return device._queue, 1
        return device._queue_on(stream.ptr, stream), stream.ptr or 1

    def shares_stream(self, site: Site) -> bool:
        return site.library is self and site.queue is not site.device._queue

    def contiguous(self, name: str, value: Any) -> Any:
        return value.copy(order="C")

    def to_host(self, name: str, value: Any) -> Host:
        return np.asarray(value.get())

    def from_host(self, host: Host, like: Any) -> Any:
        with like.device:
            return sys.modules["cupy"].asarray(host)

    def describe(self, name: str, value: Any) -> tuple[Shape, DType]:
        return value.shape, as_dtype(name, value.dtype)

    def check_writable(self, name: str, value: Any) -> None:
        pass

    def assign(self, value: Any, host: Host) -> None:
        value[...] = self.from_host(host, value)

    def convert(self, name: str, value: Any, dtype: DType) -> Any:
        return value.astype(dtype)

    def empty(self, site: Site, shape: Shape, dtype: DType) -> Array:
        with site.lead.device:
            return self.take(site, "result", sys.modules["cupy"].empty(shape, dtype))

    def give(self, site: Site, array: Array) -> Any:
        return array._owner


CUPY = _CuPy()
