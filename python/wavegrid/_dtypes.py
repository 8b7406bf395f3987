"""The element types that a device holds, by NumPy's names for them."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np

from . import _core

DType: TypeAlias = np.dtype[Any]
Host: TypeAlias = np.ndarray[Any, np.dtype[Any]]

UINT32 = np.dtype(np.uint32)

_NUMBERS = [
    *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
    *(f"float{bits}" for bits in (16, 32, 64)),
]

ELEMENTS: dict[DType, _core.Element] = {
    np.dtype(name): _core.Element.number(name) for name in _NUMBERS
}
ELEMENTS[np.dtype(bool)] = _core.Element.number("uint8")

# Types, names, and other libraries' dtypes that have been seen.
_known: dict[Any, DType] = {}


def unsupported(name: str, dtype: object) -> TypeError:
    return TypeError(
        f"{name} has the dtype {dtype}, and a device holds bool, integers, float16, float32, "
        "float64 and records of those; convert it"
    )


def as_dtype(name: str, dtype: Any) -> DType:
    """From anything that NumPy or PyTorch takes as a dtype. `name` is for the error."""
    try:
        return _known[dtype]
    except (KeyError, TypeError):
        pass
    is_foreign = type(dtype).__module__.partition(".")[0] in ("torch", "mlx")
    try:
        found: DType = np.dtype(str(dtype).rpartition(".")[2] if is_foreign else dtype)
    except (TypeError, ValueError):
        raise unsupported(name, dtype) from None
    if dtype is None:  # NumPy reads that as float64
        raise unsupported(name, dtype)
    found = found.newbyteorder("=")
    if found in ELEMENTS:  # shortcuts compare dtypes by identity
        found = np.dtype(found.name)
    element_of(name, found)
    if found in ELEMENTS:
        _known[dtype] = found
    return found


def element_of(name: str, dtype: DType) -> _core.Element:
    """Of a dtype in the machine's byte order."""
    element = ELEMENTS.get(dtype)
    if element is not None:
        return element
    if dtype.kind != "V" or dtype.hasobject or dtype.itemsize == 0 or dtype.shape:
        raise unsupported(name, dtype)
    # bfloat16 and its like, which other packages add to NumPy, claim the same kind.
    if not issubclass(dtype.type, np.void):
        raise unsupported(name, dtype)
    return _core.Element.record(dtype.itemsize)
