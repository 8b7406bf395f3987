"""Devices, each of which a process opens once."""

from __future__ import annotations

import contextlib
import os
import sys
import threading
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _core
from ._errors import DeviceError

if TYPE_CHECKING:
    from ._program import Loaded

_Options: TypeAlias = tuple[bool, int, int | None]

_PLAIN: _Options = (False, 0, None)
_MAX_STREAMS = 64


class Device:
    """A GPU, or the CPU engine, and its queue. `wavegrid.device` gives one.

    It pickles as the name that opened it, so each process opens its own.
    """

    def __init__(self, queue: _core.Queue, name: str, options: _Options = _PLAIN) -> None:
        self.info = queue.info
        """Its name, widths and features."""
        self._queue = queue
        self._name = name
        self._options = options
        self._kernels: dict[bytes, Loaded] = {}
        kind, _, number = self.info.id.partition(":")
        self._cuda_ordinal = int(number) if kind == "cuda" else None
        self._cuda_queues: dict[int, tuple[_core.Queue, object]] = {}
        self._has_used_side_streams = False

    def wait(self) -> None:
        """Waits until all the work that wavegrid has queued is done."""
        self._queue.wait()

    def statistics(self) -> dict[str, int]:
        """The kernels compiled and taken from the cache, dispatches, and bytes allocated so far."""
        return self._queue.statistics()

    def _queue_on(self, handle: int, owner: object = None) -> _core.Queue:
        """For a CUDA stream, which `owner` keeps alive."""
        known = self._cuda_queues.get(handle)
        if known is None:
            if len(self._cuda_queues) >= _MAX_STREAMS:
                _retire_streams(self._cuda_queues)
            known = self._cuda_queues[handle] = (self._queue.on_cuda_stream(handle), owner)
            self._has_used_side_streams |= handle > 1
        return known[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return _open, (self._name, self._options)

    def __repr__(self) -> str:
        return f"<wavegrid.Device {self.info.id}: {self.info.name}>"


DeviceLike: TypeAlias = Device | str | None

_opened: dict[tuple[str, _Options], Device] = {}
_lock = threading.RLock()
_inherited: list[Device] = []

stand_in: ContextVar[Device | None] = ContextVar("wavegrid.stand_in", default=None)
"""The device on which `check` or `profile` runs a function, in place of any other."""


def _retire_streams(queues: dict[int, tuple[_core.Queue, object]]) -> None:
    # Closing a queue records an event in its stream, so the streams' owners must go last.
    owners = [owner for _, owner in list(queues.values())]
    queues.clear()
    del owners


def _load_nvrtc_from_pip() -> None:
    """PyTorch's and CuPy's wheels bring NVRTC in a folder that the loader does not search."""
    if "WAVEGRID_NVRTC" in os.environ or not os.path.exists("/dev/nvidiactl"):
        return
    import ctypes
    import glob

    for folder in sys.path:
        pattern = os.path.join(glob.escape(folder), "nvidia", "*", "lib", "libnvrtc.so.1[23]")
        for library in glob.glob(pattern):
            with contextlib.suppress(OSError):
                ctypes.CDLL(library)


def _identity(opened: Device) -> object:
    return opened.info.id, opened.info.to_json(), opened._options


def _open(name: str, options: _Options) -> Device:
    known = _opened.get((name, options))
    if known is not None:
        return known
    with _lock:
        if (name, options) in _opened:
            return _opened[name, options]
        if not name.startswith("cpu"):
            if any(other.info.is_gpu for other in _inherited):
                raise DeviceError(
                    "a GPU cannot be used after a fork of a process that had opened it; start "
                    "workers by 'spawn' or 'forkserver'"
                )
            _load_nvrtc_from_pip()
        opened = Device(_core.open(name, *options), name, options)
        # Two names for one GPU must give one device, or its arrays could not meet in a call.
        same = (other for other in _opened.values() if _identity(other) == _identity(opened))
        _opened[name, options] = next(same, opened)
        return _opened[name, options]


def cuda_device(ordinal: int) -> Device:
    return _open(f"cuda:{ordinal}", _PLAIN)


def resolve(device: DeviceLike) -> Device:
    if device is None:
        return _open(os.environ.get("WAVEGRID_DEVICE") or "auto", _PLAIN)
    if type(device) is Device:
        return device
    if isinstance(device, str):
        return _open(device, _PLAIN) if device else resolve(None)
    raise TypeError(
        f"device takes a wavegrid.Device or a name such as 'cpu:32', and {device!r} was given"
    )


def device(
    name: str | None = None,
    *,
    robust_buffers: bool = False,
    threads: int = 0,
    max_steps: int | None = None,
) -> Device:
    """Opens a device, or gives the one that is open already.

    Inside `check` and `profile` it gives the device that they run on.

    Args:
        name: "auto", "vulkan[:N]", "cuda[:N]", or "cpu[:WIDTH|:PROFILE[@WIDTH]|:FILE.json]". By
            default WAVEGRID_DEVICE, else "auto": the best GPU, or the CPU engine if there is none.
        robust_buffers: Keeps a GPU's accesses inside their arrays, at some cost in speed.
        threads: The host threads that the engine uses. 0 takes one a core.
        max_steps: The engine fails a launch in which no group finishes for so many steps.
    """
    if name is not None and not isinstance(name, str):
        raise TypeError(f"name takes a string such as 'cpu:32', and {name!r} was given")
    options = (bool(robust_buffers), threads, max_steps)
    return stand_in.get() or _open(name or os.environ.get("WAVEGRID_DEVICE") or "auto", options)


def devices() -> list[_core.DeviceInfo]:
    """The devices of this machine."""
    _load_nvrtc_from_pip()
    return _core.devices()


def profiles() -> list[_core.DeviceInfo]:
    """The GPUs that the engine can run as: `device("cpu:" + profile.id)` opens one."""
    return _core.profiles()


def _forget_after_fork() -> None:
    """The engine's threads and a driver's state stay with the parent, and cannot be destroyed."""
    global _lock
    _lock = threading.RLock()
    _core.set_main_thread(threading.get_ident())
    if not _opened:
        return
    import ctypes

    for opened in _opened.values():
        ctypes.pythonapi.Py_IncRef(ctypes.py_object((opened._queue, opened._kernels)))
        _inherited.append(opened)
    _opened.clear()


_core.set_main_thread(threading.main_thread().ident or 0)
os.register_at_fork(after_in_child=_forget_after_fork)
