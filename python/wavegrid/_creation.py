"""Making and filling device arrays."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._array import Array, allocate, as_shape, upload
from ._device import DeviceLike
from ._dtypes import as_dtype
from ._errors import InputError
from ._grid import Size
from ._libraries import library_of
from ._site import site_for


def array(values: Any, dtype: Any = None, *, device: DeviceLike = None) -> Array:
    """Copies an array of any library, or nested lists, to a device.

    With no `device`, an array that lies on one is copied there.
    """
    site = site_for((values,), device)
    library = library_of(values)
    wanted = None if dtype is None else as_dtype("dtype", dtype)
    if library.home(values) is site.device:
        source = site.take("values", values)
        if wanted is None or wanted == source.dtype:
            copy = allocate(site.device, site.queue, source.shape, source.dtype)
            copy._buffer.copy_from(site.queue, source._buffer)
            site.settle()
            return copy
    is_plain = isinstance(values, (list, tuple))
    host = np.asarray(values if is_plain else library.to_host("values", values), wanted)
    return upload("values", site.device, site.device._queue, host)


def empty(shape: Size, dtype: Any = np.float32, *, device: DeviceLike = None) -> Array:
    """A device array that holds anything, for a kernel that writes all of it."""
    site = site_for((), device)
    return allocate(site.device, site.queue, as_shape("shape", shape), as_dtype("dtype", dtype))


def zeros(shape: Size, dtype: Any = np.float32, *, device: DeviceLike = None) -> Array:
    """A device array of zeros."""
    site = site_for((), device)
    axes = as_shape("shape", shape)
    return allocate(site.device, site.queue, axes, as_dtype("dtype", dtype), zeroed=True)


def assign(target: Array, values: Any) -> None:
    """Values from the host are converted, and broadcast, as NumPy would."""
    site = site_for((target, values))
    taken = site.take("the array", target)
    library = library_of(values)
    if not library.on_host:
        source = site.take("values", values)
        if (source.shape, source.dtype) != (target.shape, target.dtype):
            raise InputError(f"values are {source.shape} of {source.dtype}, unlike {target!r}")
        taken._buffer.copy_from(site.queue, source._buffer)
    elif np.isscalar(values):
        site.fill("values", taken, values)
    else:
        host = np.empty(target.shape, target.dtype)
        try:
            host[...] = library.to_host("values", values)
        except ValueError as error:
            raise InputError(f"values: {error}") from None
        taken._buffer.upload(site.queue, host)
    site.settle()
    site.put_back(target, taken)
