"""`check`, `profile`, `plan` and `tune`. Each takes a function, and then that one's arguments."""

from __future__ import annotations

import contextlib
import itertools
import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

from . import _core
from ._device import DeviceLike, resolve
from ._errors import InputError
from ._grid import Grid, Size, as_count, as_size
from ._kernel import Kernel
from ._program import Program
from ._reports import CheckError, CheckReport, Report, tune_page
from ._sessions import Rehearsal, at_first_launch
from ._site import Site

Names = str | Iterable[str]
Counts = int | Iterable[int]

_EVERY_GROUP = 2**32 - 1


def _names(name: str, given: Any) -> list[str]:
    items = [given] if isinstance(given, (str, os.PathLike)) else given
    try:
        return [os.fspath(item) for item in items]
    except TypeError:
        raise TypeError(f"{name} takes names, and {given!r} was given") from None


def _counts(name: str, given: Any) -> list[int]:
    return [as_count(name, item) for item in (given if isinstance(given, Iterable) else [given])]


def _bounds(rtol: float | None, atol: float | None) -> tuple[float, float] | None:
    return None if rtol is None and atol is None else (float(rtol or 0), float(atol or 0))


def _bound(function: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Callable[[], Any]:
    if not callable(function):
        raise TypeError(
            "give a kernel or a function and then its arguments, without calling it; "
            f"{function!r:.40} cannot be called"
        )
    return lambda: function(*args, **kwargs)


def _page(
    report: _core.CheckReport | _core.ProfileReport, rehearsal: Rehearsal, gpus: list[str]
) -> str:
    """With one launch, a page has its grid and its whole source too."""
    listed = planned = None
    if len(rehearsal.launches) == 1:
        ((program, grid),) = rehearsal.launches.values()
        listed = None if program.is_generated else program.native()
        with contextlib.suppress(InputError):  # a finding has the same cause
            if isinstance(grid, Grid):
                planned = _core.plan(program.native(), grid, grid.group_size, gpus, 0, None, None)
    return report.to_html(listed, planned)


def _gpus_from(first: str) -> list[str]:
    return [first, *(gpu.id for gpu in _core.profiles())]


def check(
    function: Callable[..., Any],
    /,
    *args: Any,
    widths: Counts = (),
    profiles: Names = (),
    rtol: float | None = None,
    atol: float | None = None,
    ignore: Names = (),
    allow: Names = (),
    deny: Names = (),
    baseline: str | os.PathLike[str] | None = None,
    max_steps: int | None = None,
    raises: bool = True,
    **kwargs: Any,
) -> CheckReport:
    """Checks `function(*args, **kwargs)` as GPUs of every wave width would run it.

    The function is a kernel, or anything that calls kernels and algorithms. It is called several
    times on the CPU engine, and the arrays that kernels write are restored after each.

    Args:
        widths: By default 4 to 128, or those of the profiles.
        profiles: Runs as these GPUs, such as "apple", and holds kernels to their limits.
        rtol, atol: How far floats may differ between runs. By default, what another order of
            summation explains.
        ignore: Arrays that are not compared, by their names in the kernel.
        allow: Rules that are not reported, such as "race".
        deny: Rules whose warnings are errors.
        baseline: A file from `CheckReport.save_baseline`, whose findings are accepted.
        max_steps: A launch in which no group finishes for so many steps is reported.
        raises: If false, a report with errors is returned as any other.

    Raises:
        CheckError: An AssertionError with the report, if a finding is an error.
    """
    __tracebackhide__ = True  # pytest then points at the test's own line
    rehearsal = Rehearsal(_bound(function, args, kwargs))
    gpus = _names("profiles", profiles)
    native = _core.check(
        rehearsal.run,
        _counts("widths", widths),
        gpus,
        _bounds(rtol, atol),
        _names("ignore", ignore),
        _names("allow", allow),
        _names("deny", deny),
        None if baseline is None else os.fspath(baseline),
        max_steps,
    )
    report = CheckReport(native, lambda: _page(native, rehearsal, gpus or _gpus_from("nvidia")))
    if raises and not report.ok:
        error = CheckError(f"wavegrid.check failed\n{report}")
        error.report = report
        raise error
    return report


def profile(
    function: Callable[..., Any],
    /,
    *args: Any,
    profile: str = "nvidia",
    sample: int | Literal["all"] | None = None,
    max_steps: int | None = None,
    **kwargs: Any,
) -> Report:
    """Counts idle lanes, divergence, atomics, sectors and bank conflicts by line.

    It calls `function(*args, **kwargs)` once on the CPU engine, and restores what kernels write.

    Args:
        profile: The GPU to run as, which "@WIDTH" may follow.
        sample: How many groups of each launch are counted. By default all of a small one.
        max_steps: A launch in which no group finishes for so many steps fails.
    """
    rehearsal = Rehearsal(_bound(function, args, kwargs))
    (gpu,) = _names("profile", profile)
    groups = _EVERY_GROUP if sample == "all" else as_count("sample", sample)
    native = _core.profile(rehearsal.run, gpu, groups, max_steps)
    return Report(native, lambda: _page(native, rehearsal, _gpus_from(gpu)))


def plan(
    subject: Callable[..., Any] | Grid,
    /,
    *args: Any,
    profiles: Names = (),
    registers: int | None = None,
    shared_bytes: int | None = None,
    device: DeviceLike = None,
    **kwargs: Any,
) -> Report:
    """Shows how a launch would fill each GPU, and which group sizes would do better. Nothing runs.

    It takes a grid with a `group_size`; a loaded kernel and a grid; or a function and its
    arguments, whose first launch is planned.

    Args:
        profiles: The GPUs to plan for. By default all.
        registers: A thread's, for occupancy.
        shared_bytes: A group's, in place of the kernel's.
        device: Is planned for too, and its driver counts the registers.
    """
    gpus, count = _names("profiles", profiles), as_count("registers", registers)
    queue = None if device is None else resolve(device)._queue

    def planned(program: Program | None, grid: Grid) -> Report:
        source = None if program is None else program.native()
        native = _core.plan(source, grid, grid.group_size, gpus, count, shared_bytes, queue)
        listed = None if program is None or program.is_generated else source
        return Report(native, lambda: native.to_html(listed, None))

    if isinstance(subject, Grid):
        if subject.group_size is None:
            raise InputError(f"to plan with no kernel, give {subject!r} a group_size")
        return planned(None, subject)
    if isinstance(subject, Kernel) and args and isinstance(args[0], Grid):
        return planned(subject._program, args[0])
    work = _bound(subject, args, kwargs)
    report: Report = at_first_launch(work, None, lambda _, code, grid, __: planned(code, grid))
    return report


def _sizes_to_try(site: Site, grid: Grid) -> list[tuple[int, ...]]:
    """Powers of two, along the axes that the given size or the grid spans."""
    given = (*(grid.group_size or ()), 1, 1)
    counts = (*grid.counts, 1, 1)
    limit = site.device.info.max_group_threads
    powers = [2**bits for bits in range(limit.bit_length())]
    axes = [[p for p in powers if p < 2 * max(counts[axis], given[axis])] for axis in range(3)]
    least = min(32, math.prod(max(axis) for axis in axes))
    return [
        size
        for size in itertools.product(*axes)
        if least <= math.prod(size) <= limit and size[0] >= min(8, axes[0][-1]) and size[2] <= 8
    ]


def tune(
    function: Callable[..., Any],
    /,
    *args: Any,
    group_sizes: Iterable[Size] = (),
    widths: Counts = (),
    constants: Mapping[str, Iterable[int | float]] | None = None,
    exhaustive: bool = False,
    rtol: float | None = None,
    atol: float | None = None,
    ignore: Names = (),
    remember: bool = True,
    device: DeviceLike = None,
    **kwargs: Any,
) -> Report:
    """Times variants of the first launch of `function(*args, **kwargs)`, on the real device.

    It throws out any whose output differs from that of the launch as given, and leaves the arrays
    as they were. `report["variants"][0]` is the winner.

    Args:
        group_sizes: By default the legal ones, if the grid counts threads and its size is open.
            A custom kernel whose output depends on its `threadgroup` keeps that.
        widths: By default all that the device can pin.
        constants: Values to try for each.
        exhaustive: Tries every combination. Otherwise it varies one thing at a time.
        rtol, atol: How far floats may differ. By default a few units of their rounding.
        ignore: Arrays that are not compared.
        remember: Stores the winner, for `load(..., tuned=True)`.
        device: In place of the one that the call would run on.
    """
    sizes = [as_size("group_sizes", size) for size in group_sizes]

    def tuned(site: Site, program: Program, grid: Grid, arguments: dict[str, Any]) -> Report:
        def race(fixed: tuple[int, ...] | None, tried: list[tuple[int, ...]]) -> Report:
            native = _core.tune(
                site.queue,
                program.native(),
                grid,
                fixed,
                arguments,
                tried,
                _counts("widths", widths),
                {str(name): list(values) for name, values in (constants or {}).items()},
                bool(exhaustive),
                _bounds(rtol, atol),
                _names("ignore", ignore),
                bool(remember) and not program.is_generated,
            )
            report: Report = Report(native, lambda: tune_page(report.data))
            return report

        given = grid.group_size
        if given is None or not program.is_generated or 0 in grid.counts:
            return race(given, sizes)
        # Where sizes vary, the library compares outputs with those of a size of its own choice.
        # That stands for the call only if the call's size gives the same.
        others = [(*size, 1, 1)[:3] for size in sizes or _sizes_to_try(site, grid)]
        report = race(None, list(dict.fromkeys([given, *others])))
        agreed = [tuple(v["group_size"]) for v in report["variants"] if v["outcome"] == "timed"]
        return report if given in agreed else race(given, [])

    result: Report = at_first_launch(_bound(function, args, kwargs), device, tuned)
    return result
