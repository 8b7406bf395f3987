"""Arrays of which only DLPack is known."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._array import DLPACK_CPU, DLPACK_CUDA, Array, upload
from .._device import Device, cuda_device
from .._dtypes import ELEMENTS, DType, Host, as_dtype
from .._errors import InputError
from .host import NUMPY, Library, Shape, elsewhere, read_only, row_major_strides, span_of

if TYPE_CHECKING:
    from .._site import Site

_DLPACK_PINNED = 3
_DLPACK_MANAGED = 13
_MAX_STRIDE = 2**59  # CuPy gives a negative one as a huge one


class _HostDLPack(Library):
    """Its arrays are read through NumPy, and never written."""

    def to_host(self, name: str, value: Any) -> Host:
        try:
            return np.from_dlpack(value)
        except (BufferError, RuntimeError) as error:
            raise TypeError(f"{name} cannot be read through DLPack: {error}") from None


class Cuda(Library):
    """Any array that DLPack places on a CUDA GPU. A call that borrows one waits for its work."""

    rank = 2
    on_host = False

    def of(self, value: Any) -> Library:
        place = value.__dlpack_device__()[0]
        if place in (DLPACK_CUDA, _DLPACK_MANAGED):
            return self
        return _HOST_DLPACK if place in (DLPACK_CPU, _DLPACK_PINNED) else NUMPY

    def ordinal(self, value: Any) -> int:
        return int(value.__dlpack_device__()[1])

    def home(self, value: Any) -> Device:
        return cuda_device(self.ordinal(value))

    def borrow(self, value: Any, stream: int) -> _core.Loan:
        try:
            return _core.borrow(value.__dlpack__(stream=stream, max_version=(1, 0)))
        except TypeError:  # it predates versions
            return _core.borrow(value.__dlpack__(stream=stream))

    def contiguous(self, name: str, value: Any) -> Any:
        raise InputError(f"{name} is not contiguous in row-major order; pass a copy that is")

    def _at_home(self, name: str, value: Any) -> tuple[Site, Array]:
        from .._site import Site

        site = Site(self.home(value), self, value)
        return site, self.take(site, name, value)

    def to_host(self, name: str, value: Any) -> Host:
        return self._at_home(name, value)[1].numpy()

    def from_host(self, host: Host, like: Any) -> Any:
        return upload("result", self.home(like), self.home(like)._queue, host)

    def describe(self, name: str, value: Any) -> tuple[Shape, DType]:
        loan = self.borrow(value, 1)
        return tuple(loan.shape), as_dtype(name, loan.dtype)

    def check_writable(self, name: str, value: Any) -> None:
        if not self.borrow(value, 1).is_writable:
            raise read_only(name)

    def assign(self, value: Any, host: Host) -> None:
        site, array = self._at_home("array", value)
        array._buffer.upload(site.queue, np.ascontiguousarray(host))
        site.queue.wait()

    def convert(self, name: str, value: Any, dtype: DType) -> Any:
        raise TypeError(f"{name} holds {self.describe(name, value)[1]}; convert it to {dtype}")

    def take(self, site: Site, name: str, value: Any) -> Array:
        array, strides = self.take_strided(site, name, value)
        axes = zip(array.shape, strides, row_major_strides(array.shape), strict=True)
        if 0 in array.shape or all(count == 1 or a == b for count, a, b in axes):
            return array
        return self.take(site, name, self.contiguous(name, value))

    def take_strided(self, site: Site, name: str, value: Any) -> tuple[Array, Shape]:
        if self.ordinal(value) != site.device._cuda_ordinal:
            raise elsewhere(name, f"cuda:{self.ordinal(value)}", site)
        loan = self.borrow(value, site.stream)
        shape, strides, dtype = tuple(loan.shape), tuple(loan.strides), as_dtype(name, loan.dtype)
        if 0 not in shape and any(
            n > 1 and not 0 <= s < _MAX_STRIDE for n, s in zip(shape, strides, strict=True)
        ):
            return self.take_strided(site, name, self.contiguous(name, value))
        site.kept.append(loan)
        if not self.shares_stream(site):
            site.must_wait = True
        buffer = loan.wrap(site.queue, ELEMENTS[dtype], span_of(shape, strides))
        return Array(buffer, shape, dtype, site.device, value), strides

    def shares_stream(self, site: Site) -> bool:
        return False

    def put_back(self, site: Site, value: Any, array: Array) -> None:
        if array._owner is not value:
            value[...] = array._owner

    def give(self, site: Site, array: Array) -> Any:
        return array


_HOST_DLPACK = _HostDLPack()
DLPACK = Cuda()
