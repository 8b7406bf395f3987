"""Sorts, and runs of equal neighbours."""

from __future__ import annotations

from typing import Any

from . import _core
from ._device import DeviceLike
from ._dtypes import UINT32
from ._errors import InputError
from ._operands import Operand, as_indices, first_rows, new_count, read_count, rows_of
from ._site import site_for
from ._sums import CustomOp, operator_for, terms


def _check_pairs(keys: Operand, values: Operand) -> None:
    if values.shape[:1] != keys.shape:
        raise InputError(
            f"values has the shape {values.shape}, and keys has {keys.shape}; give one for each key"
        )


def sort(
    keys: Any, values: Any = None, *, descending: bool = False, device: DeviceLike = None
) -> Any:
    """A sorted copy of up to 2^30 keys. It is stable, -0 equals +0, and NaN lies above infinity.

    With `values`, which has an element or a row for each key, it gives both in the keys' order.
    """
    site = site_for((keys, values), device)
    source = Operand(site, "keys", keys)
    line, output = source.line(), source.like()
    if values is None:
        _core.sort(site.queue, line, output._buffer, bool(descending))
        return source.narrowed(site.give(output))
    cargo = Operand(site, "values", values)
    _check_pairs(source, cargo)
    moved = cargo.like()
    old, new = rows_of("values", cargo.array), rows_of("values", moved)
    _core.sort_pairs(site.queue, line, old, output._buffer, new, bool(descending))
    return source.narrowed(site.give(output)), cargo.narrowed(site.give(moved))


def argsort(keys: Any, *, descending: bool = False, device: DeviceLike = None) -> Any:
    """The positions of the keys in the order that `sort` gives them."""
    site = site_for((keys,), device)
    source = Operand(site, "keys", keys)
    line, positions = source.line(), site.empty(source.shape, UINT32)
    _core.argsort(site.queue, line, positions._buffer, bool(descending))
    return as_indices(site.give(positions))


def unique(keys: Any, *, device: DeviceLike = None) -> Any:
    """The first key of each run of equal neighbours. Sort first to get what `np.unique` gives."""
    site = site_for((keys,), device)
    source = Operand(site, "keys", keys)
    line, output, count = source.line(), source.like(), new_count(site)
    _core.unique(site.queue, line, output._buffer, count._buffer)
    return source.narrowed(first_rows(site, output, read_count(site, count)))


def run_length_encode(keys: Any, *, device: DeviceLike = None) -> tuple[Any, Any]:
    """What `unique` gives, and the length of each run."""
    site = site_for((keys,), device)
    source = Operand(site, "keys", keys)
    line, output, count = source.line(), source.like(), new_count(site)
    lengths = site.empty(source.shape, UINT32)
    _core.run_length_encode(site.queue, line, output._buffer, lengths._buffer, count._buffer)
    runs = read_count(site, count)
    firsts = source.narrowed(first_rows(site, output, runs))
    return firsts, as_indices(first_rows(site, lengths, runs))


def reduce_by_key(
    keys: Any,
    values: Any,
    op: str | CustomOp = "sum",
    *,
    repeatable: bool = False,
    device: DeviceLike = None,
) -> tuple[Any, Any]:
    """What `unique` gives, and the values of each run combined as `scan` would."""
    native = operator_for(op)
    site = site_for((keys, values), device)
    source, parts = Operand(site, "keys", keys), terms(site, "values", values, op)
    line = source.line()
    if parts.shape != source.shape:
        raise InputError(f"values has the shape {parts.shape}, and keys has {source.shape}")
    output, totals, count = source.like(), parts.like(), new_count(site)
    _core.reduce_by_key(
        site.queue,
        line,
        parts.array._buffer,
        native,
        output._buffer,
        totals._buffer,
        count._buffer,
        bool(repeatable),
    )
    runs = read_count(site, count)
    return source.narrowed(first_rows(site, output, runs)), first_rows(site, totals, runs)
