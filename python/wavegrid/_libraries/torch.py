"""PyTorch, in whose current stream work is queued."""

from __future__ import annotations

import functools
import sys
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._array import Array
from .._device import Device
from .._dtypes import ELEMENTS, DType, Host, as_dtype
from .._errors import InputError
from .dlpack import Cuda
from .host import TOP_RANK, Library, Shape, read_only

if TYPE_CHECKING:
    from .._site import Site


class _TorchTensors(Library):
    """What tensors have in common, wherever they lie. Alone, it is for those on the host."""

    rank = 1

    def of(self, value: Any) -> Library:
        return _TORCH_CUDA if value.is_cuda else TORCH_HOST

    def check_gradient(self, name: str, value: Any) -> None:
        if sys.modules["torch"].is_grad_enabled():
            raise InputError(
                f"{name} requires a gradient, which wavegrid would lose; pass its detach(), or "
                "call from a torch.autograd.Function"
            )

    def to_host(self, name: str, value: Any) -> Host:
        self.describe(name, value)
        return np.asarray(value.numpy(force=True))

    def from_host(self, host: Host, like: Any) -> Any:
        return sys.modules["torch"].from_numpy(host).to(like.device)

    def describe(self, name: str, value: Any) -> tuple[Shape, DType]:
        if value.requires_grad:
            self.check_gradient(name, value)
        return tuple(value.shape), as_dtype(name, value.dtype)

    def check_writable(self, name: str, value: Any) -> None:
        if not value.is_contiguous() and 0 in value.stride():
            raise read_only(name)

    def assign(self, value: Any, host: Host) -> None:
        value.copy_(sys.modules["torch"].from_numpy(host))

    def convert(self, name: str, value: Any, dtype: DType) -> Any:
        return value.to(getattr(sys.modules["torch"], dtype.name))

    def as_indices(self, result: Any) -> Any:
        return result.long()


class _TorchCuda(_TorchTensors, Cuda):
    rank = TOP_RANK
    on_host = False

    def __init__(self) -> None:
        super().__init__()
        self._own_dtypes: dict[DType, Any] = {}

    @functools.cached_property
    def _to_dlpack(self) -> Any:
        return sys.modules["torch"].utils.dlpack.to_dlpack

    @functools.cached_property
    def _current_stream(self) -> Any:
        """PyTorch never destroys its streams. Its public way to a handle is far slower."""
        torch = sys.modules["torch"]
        quick = getattr(torch._C, "_cuda_getCurrentRawStream", None)
        return quick or (lambda ordinal: torch.cuda.current_stream(ordinal).cuda_stream)

    def ordinal(self, value: Any) -> int:
        return int(value.get_device())

    def queue(self, value: Any, device: Device) -> tuple[_core.Queue, int]:
        handle = self._current_stream(device._cuda_ordinal)
        return device._queue_on(handle), handle or 1

    def shares_stream(self, site: Site) -> bool:
        return site.library is self

    def borrow(self, value: Any, stream: int) -> _core.Loan:
        if stream == (self._current_stream(value.get_device()) or 1):
            return _core.borrow(self._to_dlpack(value))
        with sys.modules["torch"].cuda.device(value.device):
            return super().borrow(value.detach(), stream)

    def contiguous(self, name: str, value: Any) -> Any:
        return value.contiguous()

    def wrap(self, site: Site, value: Any, dtype: DType) -> _core.Buffer | None:
        if value.requires_grad:
            return None
        ordinal: Any = site.device._cuda_ordinal
        return _core.wrap_whole(site.queue, ELEMENTS[dtype], self._to_dlpack(value), ordinal)

    def take(self, site: Site, name: str, value: Any) -> Array:
        self.dtypes[value.dtype] = self.describe(name, value)[1]
        return super().take(site, name, value)

    def take_strided(self, site: Site, name: str, value: Any) -> tuple[Array, Shape]:
        self.describe(name, value)
        return super().take_strided(site, name, value)

    def empty(self, site: Site, shape: Shape, dtype: DType) -> Array:
        own = self._own_dtypes.get(dtype)
        if own is None:
            if dtype not in ELEMENTS:
                raise TypeError(f"PyTorch has no dtype {dtype}")
            own = self._own_dtypes[dtype] = getattr(sys.modules["torch"], dtype.name)
        tensor = site.lead.new_empty(shape, dtype=own)
        buffer = self.wrap(site, tensor, dtype)
        if buffer is None:
            return self.take(site, "result", tensor)
        return Array(buffer, shape, dtype, site.device, tensor)

    def give(self, site: Site, array: Array) -> Any:
        return array._owner


TORCH_HOST = _TorchTensors()
_TORCH_CUDA = _TorchCuda()
