"""Reductions, scans, and counts and sums by bin."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._device import DeviceLike
from ._dtypes import UINT32
from ._errors import InputError
from ._grid import as_count
from ._libraries import library_of
from ._operands import Operand, as_indices, from_lists
from ._site import Site, site_for

_INT32 = np.dtype(np.int32)
_INT64 = np.dtype(np.int64)


@dataclass(frozen=True)
class CustomOp:
    """An operator as expressions in Slang, of the type `T`.

    `combine` joins `a` and a later `b`. It must be associative, and need not commute. `header` may
    define functions, and for records of up to 32 bytes must define `T`.
    """

    combine: str
    identity: str
    header: str = ""


def operator_for(op: str | CustomOp, *, positions: bool = False) -> _core.Operator:
    if op in ("argmin", "argmax") and not positions:
        raise InputError(f"op is {op!r}, which only reduce takes")
    if isinstance(op, CustomOp):
        return _core.Operator.custom(op.combine, op.identity, op.header)
    if not isinstance(op, str):
        raise TypeError(f"op takes a name such as 'sum', or a CustomOp, and {op!r:.40} was given")
    try:
        return _core.Operator(op)
    except InputError as error:
        raise InputError(f"op: {error}") from None


def terms(site: Site, name: str, values: Any, op: str | CustomOp) -> Operand:
    operand = Operand(site, name, values, _INT64 if op == "sum" else None)
    if not isinstance(op, CustomOp):
        operand.numbers()
    return operand


def reduce(x: Any, op: str | CustomOp = "sum", *, device: DeviceLike = None) -> Any:
    """All of `x` combined into one number, which stays on the device if `x` lies there.

    `op` is "sum", "min", "max", "argmin", "argmax" or a `CustomOp`. Positions are flat. Sums of
    32- and 64-bit integers wrap, and those of narrower ones are int64.
    """
    native = operator_for(op, positions=True)
    site = site_for((x,), device)
    source = terms(site, "x", x, op)
    is_position = op in ("argmin", "argmax")
    if 0 in source.shape and op != "sum" and isinstance(op, str):
        raise InputError(f"x is empty, so it has no {op}")
    output = site.empty((), UINT32 if is_position else source.array.dtype)
    _core.reduce(site.queue, source.array._buffer, native, output._buffer)
    result = site.give(output)
    if is_position:
        result = as_indices(result)
    elif op in ("min", "max"):
        result = source.narrowed(result)
    return result[()] if isinstance(result, np.ndarray) else result


def scan(
    x: Any,
    op: str | CustomOp = "sum",
    exclusive: bool = False,
    *,
    repeatable: bool = False,
    device: DeviceLike = None,
) -> Any:
    """Each element of the flattened `x` combined with those before it, as `np.cumsum` does.

    Args:
        op: "sum", "min", "max" or a `CustomOp`. Numbers of one or two bytes give wider results.
        exclusive: Each result leaves out its own element, so the first is the identity.
        repeatable: Float sums repeat bit for bit on one device. It reads `x` twice.
    """
    native = operator_for(op)
    site = site_for((x,), device)
    source = terms(site, "x", x, op).array
    output = site.empty((source.size,), source.dtype)
    _core.scan(
        site.queue, source._buffer, native, output._buffer, bool(exclusive), bool(repeatable)
    )
    return site.give(output)


def _bounds(given: Any) -> tuple[float, float]:
    try:
        low, high = map(float, given)
    except (TypeError, ValueError):
        raise TypeError(f"range takes (low, high), and {given!r:.40} was given") from None
    return low, high


def histogram(
    x: Any, bins: int, *, range: tuple[float, float] | None = None, device: DeviceLike = None
) -> Any:
    """Counts each integer from 0 to `bins` - 1 in `x`, and ignores the others.

    Floats need a `range`, which is cut into equal bins as by `np.histogram`. A value
    within rounding of an inner edge may be counted on its other side.
    """
    count = as_count("bins", bins)
    if count == 0:
        raise InputError(f"bins must be at least 1, and {bins} was given")
    site = site_for((x,), device)
    _, dtype = library_of(x).describe("x", x)
    if dtype.kind == "f" and range is None:
        raise TypeError(f"x holds {dtype}, and floats need range=(low, high)")
    if dtype.kind != "f" and range is not None:
        raise TypeError(f"x holds {dtype}, and a range is for floats; integers are their own bins")
    keys = site.take("x", x)._buffer if dtype.itemsize == 1 else Operand(site, "x", x).numbers()
    counts = site.empty((count,), UINT32)
    _core.histogram(site.queue, keys, counts._buffer, None if range is None else _bounds(range))
    return as_indices(site.give(counts))


def scatter_add(
    target: Any, indices: Any, values: Any, *, repeatable: bool = False, device: DeviceLike = None
) -> None:
    """Adds each value to `target` at its flat index, in place, and ignores indices outside it.

    `values` is an array of the target's dtype, a list, or one number for every index.
    With `repeatable`, float sums repeat bit for bit. That sorts, so it is far slower.
    """
    site = site_for((target, indices, values), device)
    library_of(target).check_writable("target", target)
    sums = site.take("target", target)
    if sums.dtype.kind not in "iuf" or sums.dtype.itemsize < 4:
        raise TypeError(f"target holds {sums.dtype}, and takes 32- or 64-bit numbers")
    shape, dtype = library_of(indices).describe("indices", indices)
    if isinstance(values, (int, float, np.generic, list, tuple)):
        host = from_lists("values", values, sums.dtype)
        values = host if host.ndim else np.full(shape, host)
    terms = site.take("values", values)
    if terms.dtype != sums.dtype:
        raise TypeError(f"values holds {terms.dtype}, and target holds {sums.dtype}")
    if dtype.kind not in "iu":
        raise TypeError(f"indices holds {dtype}, and takes integers")
    if shape != terms.shape:
        raise InputError(f"indices has the shape {shape}, and values has {terms.shape}")
    if dtype.itemsize == 8:
        library = library_of(indices)
        wide = library.convert("indices", indices, _INT64)
        # Narrowing must not bring an index from outside the target into it.
        indices = library_of(wide).convert("indices", wide.clip(-1, sums.size), _INT32)
    places = Operand(site, "indices", indices)
    _core.scatter_add(site.queue, sums._buffer, places.numbers(), terms._buffer, bool(repeatable))
    site.settle()
    site.put_back(target, sums)
