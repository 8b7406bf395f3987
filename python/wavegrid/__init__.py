"""Portable GPU compute: custom kernels and fast primitives on NumPy, PyTorch and CuPy arrays.

`kernel` makes a kernel from a body, as MLX does, and `load` from a file. They run on Vulkan, on
CUDA, or on a CPU engine that can be any GPU, where `check` finds what would go wrong on each.
"""

# First, so that the process gets its C++ runtime, which in conda is newer than the system's.
import numpy  # noqa: F401

from . import _core
from ._analysis import check, plan, profile, tune
from ._array import Array
from ._core import DeviceInfo
from ._creation import array, empty, zeros
from ._custom import CustomKernel, kernel
from ._device import Device, device, devices, profiles
from ._errors import DeviceError, Error, InputError
from ._grid import Groups, IndirectGroups, Threads
from ._images import Sampler
from ._kernel import Kernel, load
from ._reports import CheckError, CheckReport, Report
from ._selection import (
    Condition,
    compact,
    compact_indices,
    equal,
    greater,
    greater_equal,
    less,
    less_equal,
    not_equal,
    partition,
    where,
)
from ._sorting import argsort, reduce_by_key, run_length_encode, sort, unique
from ._sums import CustomOp, histogram, reduce, scan, scatter_add

__version__ = _core.version()

__all__ = [
    "Array",
    "CheckError",
    "CheckReport",
    "Condition",
    "CustomKernel",
    "CustomOp",
    "Device",
    "DeviceError",
    "DeviceInfo",
    "Error",
    "Groups",
    "IndirectGroups",
    "InputError",
    "Kernel",
    "Report",
    "Sampler",
    "Threads",
    "argsort",
    "array",
    "check",
    "compact",
    "compact_indices",
    "device",
    "devices",
    "empty",
    "equal",
    "greater",
    "greater_equal",
    "histogram",
    "kernel",
    "less",
    "less_equal",
    "load",
    "not_equal",
    "partition",
    "plan",
    "profile",
    "profiles",
    "reduce",
    "reduce_by_key",
    "run_length_encode",
    "scan",
    "scatter_add",
    "sort",
    "tune",
    "unique",
    "where",
    "zeros",
]

# Tracebacks name these by their public path.
for _error in (CheckError, DeviceError, Error, InputError):
    _error.__module__ = __name__
