"""Kernels from whole files."""

from __future__ import annotations

import numbers
import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from . import _core
from ._array import Array
from ._binders import NUMBER, Call, binder_for, flattened, shortcut_for
from ._device import DeviceLike
from ._grid import Grid, IndirectGroups, Size, as_count, as_size
from ._program import Program
from ._site import Site, site_for

Path = str | os.PathLike[str]


class Kernel:
    """One entry point of a kernel file. `wavegrid.load` makes one.

    It belongs to no device, and is built for each on first use. It pickles with its file's text;
    what that includes or imports must lie at the same path wherever it runs.
    """

    def __init__(self, program: Program, device: DeviceLike) -> None:
        self._program = program
        self._device = device

    @property
    def parameters(self) -> dict[str, str]:
        """The type of each argument that a call must give, by name."""
        signature = self._program.on(site_for((), self._device).device).kernel.signature
        used = (each for each in signature.parameters if each.used)
        return {signature.short_name(each): signature.describe(each) for each in used}

    def __call__(self, grid: Grid | IndirectGroups | None = None, /, **arguments: Any) -> None:
        """Runs the kernel over a grid, with a keyword for each parameter that it uses.

        Arrays that it writes change in place. With arrays on the host, the call waits for them.
        A dict gives the members of a struct, and a list the elements of an array of buffers.
        """
        if not isinstance(grid, (Grid, IndirectGroups)):
            given = "" if grid is None else f", and {grid!r:.40} was given"
            raise TypeError(
                "a kernel's first argument is its grid, which says its unit: wavegrid.Threads(...) "
                f"or wavegrid.Groups(...){given}"
            )
        site = site_for(arguments.values(), self._device)
        device = site.device
        loaded = device._kernels.get(self._program.token) or self._program.on(device)
        shortcuts = loaded.shortcuts
        bound: dict[str, Any] = {}
        for name, value in arguments.items():
            kind = type(value)
            wanted: Any = shortcuts.get(name)
            if kind is Array and value.dtype is wanted and value.device is device:
                bound[name] = value._buffer
            elif wanted is NUMBER and (kind is int or kind is float):
                bound[name] = value
            elif (
                kind is site.quick_type
                and (dtype := site.library.dtypes.get(value.dtype)) is not None
                and wanted is dtype
                and (buffer := site.library.wrap(site, value, dtype))
            ):
                bound[name] = buffer
            else:
                return self._convert_and_launch(site, grid, arguments)
        site.launch(self._program, grid, bound)

    def _convert_and_launch(
        self, site: Site, grid: Grid | IndirectGroups, arguments: dict[str, Any]
    ) -> None:
        if dict in map(type, arguments.values()):
            arguments = flattened(arguments)
            site = site_for(arguments.values(), self._device)
        loaded = self._program.on(site.device)
        call = Call(site)
        bound = {}
        for name, value in arguments.items():
            if name not in loaded.binders:
                signature = loaded.kernel.signature
                loaded.binders[name] = binder_for(signature, name)
                loaded.shortcuts[name] = shortcut_for(signature, name, loaded.binders[name])
            if (binder := loaded.binders[name]) is not None:
                bound[name] = binder(call, value)
        site.launch(self._program, grid, bound)
        for step in call.afterwards:
            step()

    def __repr__(self) -> str:
        return f"<wavegrid.Kernel {self._program.path}>"


def _constant(name: str, value: Any) -> int | float | None:
    if isinstance(value, str) and value == "width":
        return None
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    raise TypeError(f"the constant {name!r} takes a number or 'width', and {value!r} was given")


def load(
    path: Path,
    *,
    entry: str | None = None,
    defines: Mapping[str, object] | None = None,
    include_paths: Sequence[Path] = (),
    constants: Mapping[str, int | float | Literal["width"]] | None = None,
    group_size: Size | None = None,
    width: int | None = None,
    max_group_threads: int | None = None,
    tuned: bool = False,
    device: DeviceLike = None,
) -> Kernel:
    """Reads and compiles a .slang, .hlsl, .comp, .glsl or .spv file of up to 64 MiB.

    Args:
        entry: By default the sole compute entry point.
        defines: Macros, by name.
        include_paths: Where to look for includes and imports, besides the file's own folder.
        constants: Specialization and link-time constants. "width" stands for the wave width.
        group_size: Where the kernel leaves it open. A grid may give another.
        width: Pins the wave width.
        max_group_threads: A promise that no group has more threads.
        tuned: Launches that give no group size take what `tune` found best.
        device: By default, a call runs where its arrays lie, or else on `wavegrid.device()`.
    """
    absolute = os.path.abspath(os.fspath(path))
    code, language = _core.read_source(absolute)
    folders = [include_paths] if isinstance(include_paths, (str, os.PathLike)) else include_paths
    program = Program(
        code,
        absolute,
        language,
        entry or "",
        tuple(
            (name, str(int(value) if isinstance(value, bool) else value))
            for name, value in (defines or {}).items()
        ),
        tuple(os.path.abspath(folder) for folder in folders),
        tuple((str(name), _constant(name, value)) for name, value in (constants or {}).items()),
        None if group_size is None else as_size("group_size", group_size),
        as_count("width", width),
        as_count("max_group_threads", max_group_threads),
        bool(tuned),
    )
    if said := program.native().compile():
        warnings.warn(said, stacklevel=2)
    return Kernel(program, device)
