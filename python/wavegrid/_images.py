"""Arrays as images and texel buffers, and samplers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from . import _core
from ._dtypes import DType, Host
from ._errors import InputError

_ADDRESSES = ("clamp", "repeat", "mirror", "border")


@dataclass(frozen=True)
class Sampler:
    """How a kernel reads an image between its texels and past its edges.

    A combined image and sampler takes the pair `(array, sampler)`.
    """

    filter: Literal["nearest", "linear"] = "linear"
    address: Literal["clamp", "repeat", "mirror", "border"] = "clamp"
    normalized: bool = True
    """Coordinates run from 0 to 1, not from 0 to the image's size."""

    def __post_init__(self) -> None:
        if self.filter not in ("nearest", "linear"):
            raise InputError(f"filter is 'nearest' or 'linear', and {self.filter!r} was given")
        if self.address not in _ADDRESSES:
            raise InputError(f"address is one of {_ADDRESSES}, and {self.address!r} was given")

    def _native(self) -> _core.Sampler:
        address = _ADDRESSES.index(self.address)
        return _core.Sampler(self.filter == "linear", address, bool(self.normalized))


def format_for(name: str, declared: _core.ImageType, dtype: DType, channels: int) -> _core.Format:
    """The declared one, or else the one that stores such channels. Three are stored as four."""
    fitting = [
        each
        for each in _core.formats()
        if (each.name == declared.format if declared.format else each.texel == declared.texel)
    ]
    stored = [each for each in fitting if each.stored == dtype.name]
    if not stored:
        allowed = " or ".join(sorted({each.stored for each in fitting}))
        raise TypeError(f"{name} holds {dtype}, and the kernel's image takes {allowed}")
    for each in stored:
        if each.channels == (4 if channels == 3 else channels):
            return each
    allowed = " or ".join(str(each.channels) for each in stored)
    raise InputError(f"{name} has {channels} channels, and the kernel's image takes {allowed}")


def upload_image(
    name: str, declared: _core.ImageType, queue: _core.Queue, host: Host
) -> tuple[_core.Image, Host]:
    """Also gives the texels as the image stores them, with an axis of channels."""
    axes = declared.dimensions + declared.layered
    if host.ndim not in (axes, axes + 1):
        raise InputError(
            f"{name} has the shape {host.shape}, and the kernel's image takes {axes} axes and "
            "then, if there are several, the channels"
        )
    given = host if host.ndim > axes else host[..., None]
    dtype = host.dtype.newbyteorder("=")
    chosen = format_for(name, declared, dtype, given.shape[-1])
    try:
        image = _core.allocate_image(queue, chosen.name, host.shape[:axes][::-1], declared.layered)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    texels = np.zeros((*host.shape[:axes], chosen.channels), dtype)
    texels[..., : given.shape[-1]] = given
    image.upload(queue, texels)
    return image, texels


def download_image(image: _core.Image, queue: _core.Queue, texels: Host, like: Host) -> Host:
    image.download(queue, texels)
    return texels[..., : like.shape[-1]] if like.ndim == texels.ndim else texels[..., 0]
