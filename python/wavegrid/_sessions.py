"""How `check`, `profile`, `plan` and `tune` take over the calls that a function makes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from . import _core
from ._array import Array, allocate, upload
from ._device import Device, DeviceLike, stand_in
from ._dtypes import DType, Host
from ._errors import InputError
from ._grid import Grid, IndirectGroups
from ._libraries import NUMPY, OWN, Library, Shape, library_of
from ._program import Program
from ._site import Session, Site, home_for, session


def _run_in(current: Session, work: Callable[[], Any]) -> Any:
    if session.get() is not None:
        raise InputError("check, profile, plan and tune cannot be called inside one another")
    token = session.set(current)
    try:
        return work()
    finally:
        session.reset(token)


class Rehearsal:
    """Runs a function on a device that watches, as often as asked, from the same data each time."""

    def __init__(self, work: Callable[[], Any]) -> None:
        self.launches: dict[object, tuple[Program, Grid | IndirectGroups]] = {}
        self._work = work
        self._originals: dict[int, tuple[Any, Host]] = {}

    def run(self, queue: _core.Queue) -> None:
        self._device = Device(queue, "cpu")
        token = stand_in.set(self._device)
        try:
            self._download(_run_in(self, self._work))
        finally:
            stand_in.reset(token)
            while self._originals:
                _, (value, original) = self._originals.popitem()
                library_of(value).assign(value, original)
            del self._device

    def site(self, device: DeviceLike, library: Library, lead: Any) -> Site:
        return _RehearsalSite(self, self._device, library, lead)

    def remember(self, value: Any) -> None:
        if id(value) not in self._originals:
            self._originals[id(value)] = value, library_of(value).to_host("array", value).copy()

    def _download(self, result: Any) -> None:
        """The checker compares what is downloaded."""
        if isinstance(result, Array):
            result.numpy()
        elif isinstance(result, (list, tuple, dict)):
            for part in result.values() if isinstance(result, dict) else result:
                self._download(part)


class _RehearsalSite(Site):
    """Arrays of other devices pass through the host, and what is written to them is undone."""

    __slots__ = ("rehearsal",)

    def __init__(self, rehearsal: Rehearsal, device: Device, library: Library, lead: Any) -> None:
        super().__init__(device, library, lead)
        self.rehearsal = rehearsal

    def take(self, name: str, value: Any) -> Array:
        if type(value) is Array and value.device is self.device:
            return value
        return upload(name, self.device, self.queue, library_of(value).to_host(name, value))

    def take_strided(self, name: str, value: Any) -> tuple[Array, Shape]:
        if type(value) is Array and value.device is self.device:
            return OWN.take_strided(self, name, value)
        return NUMPY.take_strided(self, name, library_of(value).to_host(name, value))

    def put_back(self, value: Any, array: Array) -> None:
        if value is not array:
            self.assign(value, array.numpy())

    def assign(self, value: Any, host: Host) -> None:
        self.rehearsal.remember(value)
        super().assign(value, host)

    def empty(self, shape: Shape, dtype: DType) -> Array:
        return allocate(self.device, self.queue, shape, dtype)

    def give(self, array: Array) -> Any:
        return array if self.library is OWN else self.library.from_host(array.numpy(), self.lead)

    def launch(
        self, program: Program, grid: Grid | IndirectGroups, arguments: dict[str, Any]
    ) -> None:
        self.rehearsal.launches.setdefault((program.code, repr(grid)), (program, grid))
        super().launch(program, grid, arguments)


OnLaunch = Callable[[Site, Program, Grid, dict[str, Any]], Any]


class _Caught(BaseException):
    """It must pass through the function's own handlers."""


class _CatchingSite(Site):
    __slots__ = ("on_launch",)
    on_launch: OnLaunch

    def launch(
        self, program: Program, grid: Grid | IndirectGroups, arguments: dict[str, Any]
    ) -> None:
        if not isinstance(grid, Grid):
            raise InputError("an indirect grid has no size until it runs; give Threads or Groups")
        result = self.on_launch(self, program, grid, arguments)
        self.settle()
        raise _Caught(result)


def at_first_launch(work: Callable[[], Any], device: DeviceLike, on_launch: OnLaunch) -> Any:
    """Runs `work` up to its first launch of a kernel, and gives what `on_launch` makes of that."""

    class Catcher:
        def site(self, own_device: DeviceLike, library: Library, lead: Any) -> Site:
            site = _CatchingSite(home_for(device or own_device, library, lead), library, lead)
            site.on_launch = on_launch
            return site

    try:
        _run_in(Catcher(), work)
    except _Caught as caught:
        return caught.args[0]
    raise InputError("the function launched no kernel from wavegrid.load or wavegrid.kernel")
