"""Turns a caller's values into what each kind of parameter takes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from . import _core, _images, _layouts
from ._array import Array, upload
from ._dtypes import DType, Host
from ._errors import InputError
from ._libraries import NUMPY, library_of
from ._operands import from_lists
from ._site import Site


class Call:
    """The arrays of one launch, and what must be copied back after it."""

    __slots__ = ("site", "afterwards", "_taken", "_written_copies")

    def __init__(self, site: Site) -> None:
        self.site = site
        self.afterwards: list[Callable[[], None]] = []
        self._taken: dict[int, tuple[Any, Array, bool]] = {}
        self._written_copies: list[tuple[str, Host]] = []

    def take(self, name: str, value: Any, written: bool) -> Array:
        """One object that is given twice is one buffer."""
        _, array, is_put_back = self._taken.get(id(value), (None, None, False))
        if array is None:
            array = self.site.take(name, value)
        if written and not is_put_back:
            self.will_write(name, value)
            self.afterwards.append(lambda: self.site.put_back(value, array))
        self._taken[id(value)] = (value, array, written or is_put_back)
        return array

    def will_write(self, name: str, value: Any) -> None:
        library = library_of(value)
        library.check_writable(name, value)
        if not library.on_host:
            return
        host = library.to_host(name, value)
        for other_name, other in self._written_copies:
            if np.may_share_memory(host, other) and np.shares_memory(host, other):
                raise InputError(
                    f"{other_name} and {name} overlap, and the kernel writes both; pass one array "
                    "for both, or slices of a wavegrid.Array"
                )
        self._written_copies.append((name, host))

    def write_back(self, name: str, value: Any, read: Callable[[], Host]) -> None:
        """For a value that reached the device in another form."""
        self.will_write(name, value)
        self.afterwards.append(lambda: self.site.assign(value, read()))


Binder = Callable[[Call, Any], Any]


class _Buffer:
    def __init__(self, name: str, views: list[_core.BufferType], written: bool | None) -> None:
        """`written` is None behind a pointer, where only the run can tell."""
        self.name = name
        self.written = written
        self.layout = views[0].element
        first = self.layout.fields[0] if self.layout.fields else None
        self.each = _layouts.shape_of(first) if first and not first.name else ()
        self.scalar = np.dtype(first.scalar) if first and not first.name else None
        # The library judges aliases, raw bytes and blocks with a header.
        self.is_unchecked = len(views) > 1 or views[0].raw or views[0].header.size != 0 or not first
        self.plain = np.dtype(self.layout.dense_scalar) if _layouts.is_plain(self.layout) else None
        self.quick = self.plain if not self.each else None

    def __call__(self, call: Call, value: Any) -> _core.Buffer:
        name = self.name
        if value is None or isinstance(value, (int, float, str, dict)):
            raise TypeError(f"{name} takes an array, and {value!r:.40} was given")
        library = library_of(value)
        written = self.written
        if written is None:
            written = not isinstance(value, (list, tuple)) and (
                not isinstance(value, np.ndarray) or value.flags.writeable
            )
        if isinstance(value, (list, tuple)) and not written and self.scalar is not None:
            value = from_lists(name, value, self.scalar)
        elif written and library is NUMPY:
            library.check_writable(name, value)
        if library.on_host and not self.is_unchecked:
            host = library.to_host(name, value)
            if self._needs_packing(host.dtype):
                return self._pack(call, value, host, written)
        array = call.take(name, value, written)
        if not self.is_unchecked:
            self._check(array)
        return array._buffer

    def _needs_packing(self, dtype: DType) -> bool:
        if dtype.kind == "V":
            return dtype.names is not None and self.scalar is None
        return self.plain is None

    def _pack(self, call: Call, value: Any, host: Host, written: bool) -> _core.Buffer:
        site = call.site
        memory = _layouts.pack(self.name, self.layout, host)
        array = upload(self.name, site.device, site.queue, memory)

        def read() -> Host:
            result = host.copy()
            _layouts.unpack(self.layout, array.numpy(), result)
            return result

        if written:
            call.write_back(self.name, value, read)
        return array._buffer

    def _check(self, array: Array) -> None:
        dtype = np.dtype(np.uint8) if array.dtype.kind == "b" else array.dtype
        if dtype.kind == "V":
            return self._check_records(dtype)
        if self.plain is None:
            raise TypeError(
                f"{self.name} holds {dtype}, and the kernel's {self.layout.name} has its own "
                f"layout of {self.layout.size} bytes; pass a NumPy array, which is converted, or "
                f"a wavegrid.Array of the dtype 'V{self.layout.size}'"
            )
        if dtype != self.plain:
            is_bool = array.dtype.kind == "b" and self.plain == np.int32
            raise TypeError(
                f"{self.name} holds {array.dtype}, and the kernel declares {self.plain}"
                + (" or bool, which takes as much in a buffer" if is_bool else "")
                + "; convert it"
            )
        if self.each and array.ndim > 1 and array.shape[-1] % self.each[-1] != 0:
            raise InputError(
                f"{self.name} has the shape {array.shape}, and the kernel's elements are "
                f"{self.layout.name}"
            )

    def _check_records(self, dtype: DType) -> None:
        if dtype.itemsize != self.layout.size:
            raise TypeError(
                f"{self.name} has records of {dtype.itemsize} bytes, and the kernel's "
                f"{self.layout.name} takes {self.layout.size}"
            )
        if dtype.names is None or self.scalar is not None:
            return
        if not _layouts.matches(self.name, self.layout, dtype):
            raise TypeError(
                f"{self.name} has its fields at other offsets than the kernel's "
                f"{self.layout.name}; `wavegrid info` shows those"
            )


def _numbers(name: str) -> Binder:
    def bind(call: Call, value: Any) -> Any:
        if type(value) is int or type(value) is float:
            return value
        host = library_of(value).to_host(name, value)
        if host.dtype.kind not in "biuf":
            raise TypeError(f"{name} takes numbers, and {value!r:.40} was given")
        if host.size == 0:
            raise InputError(f"{name} takes numbers, and none was given")
        return host.ravel().tolist()

    return bind


def _sampler(name: str) -> Binder:
    def bind(call: Call, value: Any) -> _core.Sampler:
        if not isinstance(value, _images.Sampler):
            raise TypeError(f"{name} takes a wavegrid.Sampler, and {value!r:.40} was given")
        return value._native()

    return bind


def _image(name: str, resource: _core.Resource) -> Binder:
    def bind(call: Call, value: Any) -> Any:
        if isinstance(value, tuple) and value and isinstance(value[-1], _images.Sampler):
            return bind(call, value[0]), value[-1]._native()
        queue = call.site.queue
        host = library_of(value).to_host(name, value)
        image, texels = _images.upload_image(name, resource.image, queue, host)
        if resource.written:
            call.write_back(name, value, lambda: _images.download_image(image, queue, texels, host))
        return image

    return bind


def _texels(name: str, resource: _core.Resource) -> Binder:
    def bind(call: Call, value: Any) -> tuple[_core.Buffer, str]:
        array = call.take(name, value, resource.written)
        channels = array.shape[-1] if array.ndim > 1 else 1
        chosen = _images.format_for(name, resource.image, array.dtype, channels)
        if chosen.channels != channels:
            raise InputError(f"{name} has 3 channels, and a texel buffer has 1, 2 or 4")
        return array._buffer, chosen.name

    return bind


def _list_of(name: str, one: Callable[[str], Binder]) -> Binder:
    def bind(call: Call, values: Any) -> list[Any]:
        if not isinstance(values, list):
            raise TypeError(f"{name} takes a list, with an item for each of the array's elements")
        return [one(f"element {i} of {name}")(call, value) for i, value in enumerate(values)]

    return bind


def binder_for(signature: _core.Signature, argument: str) -> Binder | None:
    """None if the compiler has dropped the parameter as unused."""
    parameter = signature.find(argument)
    if parameter is None:
        return None
    name = f"argument `{argument}`"
    if parameter.field is not None:
        pointee = parameter.field.pointee
        return _numbers(name) if pointee is None else _Buffer(name, [pointee], None)
    resource = signature.resource(parameter)

    def one(name: str) -> Binder:
        if resource.kind == "buffer":
            return _Buffer(name, resource.views, resource.written)
        if resource.kind == "sampler":
            return _sampler(name)
        return (_image if resource.kind == "image" else _texels)(name, resource)

    return _list_of(name, one) if resource.is_array else one(name)


NUMBER = object()


def shortcut_for(signature: _core.Signature, argument: str, binder: Binder | None) -> object:
    """What the library may be given unchecked: NUMBER, a device array of a dtype, or nothing."""
    if isinstance(binder, _Buffer):
        return binder.quick
    parameter = signature.find(argument)
    return NUMBER if parameter is not None and parameter.field is not None else None


def flattened(arguments: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """A dict stands for a struct or a block, whose members have dotted names."""
    flat = {}
    for name, value in arguments.items():
        if isinstance(value, dict):
            flat.update(flattened(value, f"{prefix}{name}."))
        else:
            flat[f"{prefix}{name}"] = value
    return flat
