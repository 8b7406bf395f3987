"""What differs between the libraries whose arrays a call may be given.

None but NumPy is imported here: an array of one shows that it has been already.
"""

from __future__ import annotations

from typing import Any

from .._array import Array
from .cupy import CUPY
from .dlpack import DLPACK
from .host import NUMPY, TOP_RANK, Library, Shape
from .own import OWN
from .torch import TORCH_HOST

__all__ = ["NUMPY", "OWN", "TOP_RANK", "Library", "Shape", "library_of"]

_by_type: dict[type, Library] = {Array: OWN}


def _classify(kind: type) -> Library:
    bases = {f"{base.__module__}.{base.__name__}" for base in kind.__mro__}
    if "torch.Tensor" in bases:
        return TORCH_HOST
    if "cupy.ndarray" in bases:
        return CUPY
    return DLPACK if hasattr(kind, "__dlpack__") and "numpy.ndarray" not in bases else NUMPY


def library_of(value: Any) -> Library:
    kind = type(value)
    library = _by_type.get(kind)
    if library is None:
        library = _by_type[kind] = _classify(kind)
    return library.of(value)
