"""A kernel's source and options, which belong to no device."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import Any

from . import _core
from ._device import Device

SLANG = 0

_MAX_KERNELS_A_DEVICE = 1024


class Loaded:
    """A program on one device."""

    __slots__ = ("kernel", "binders", "shortcuts")

    def __init__(self, kernel: _core.Kernel) -> None:
        self.kernel = kernel
        self.binders: dict[str, Any] = {}  # by the name of the argument
        self.shortcuts: dict[str, Any] = {}  # likewise


@dataclass(frozen=True, eq=False)
class Program:
    """The members are those of `load`. A constant of None is the wave width."""

    code: bytes
    path: str
    language: int = SLANG
    entry: str = ""
    defines: tuple[tuple[str, str], ...] = ()
    include_paths: tuple[str, ...] = ()
    constants: tuple[tuple[str, int | float | None], ...] = ()
    group_size: tuple[int, ...] | None = None
    width: int = 0
    max_group_threads: int = 0
    tuned: bool = False
    is_generated: bool = False
    """Pages do not list such code, whose lines are not the user's."""
    token: bytes = field(default_factory=lambda: os.urandom(16))
    """It survives pickling, so a worker that is sent a kernel with every task loads it once."""

    def native(self) -> _core.Program:
        return _core.Program(
            self.code,
            self.path,
            self.language,
            self.entry,
            self.defines,
            self.include_paths,
            dict(self.constants),
            self.group_size,
            self.width,
            self.max_group_threads,
            self.tuned,
        )

    def on(self, device: Device) -> Loaded:
        kernels = device._kernels
        loaded = kernels.get(self.token)
        if loaded is None:
            loaded = Loaded(_core.Kernel(device._queue, self.native()))
            for token in list(kernels)[: 1 - _MAX_KERNELS_A_DEVICE]:
                kernels.pop(token, None)
            kernels[self.token] = loaded
        return loaded
