"""What the adapter knows as it reads: the names in scope, and the Slang written so far."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from .tokens import Cursor, Refusal, Token
from .types import Type
from .values import Value
from .vocabulary import is_reserved


class Line(NamedTuple):
    origin: Token | None
    text: str


@dataclass
class Function:
    """A function of the header, kept as tokens until a call gives it types and arrays."""

    name: Token
    template: list[Token]
    result: list[Token]
    parameters: list[Token]
    body: list[Token]
    instances: dict[object, tuple[str, Type]] = field(default_factory=dict)
    is_open: bool = False


Meaning: TypeAlias = "Value | Type | list[Function]"


class Context:
    def __init__(self) -> None:
        self.cursor = Cursor([])
        self.header_scope: dict[str, Meaning] = {}
        self.scope: ChainMap[str, Meaning] = ChainMap(self.header_scope)
        self.globals: list[Line] = []
        self.lines = self.globals
        self.result: Type | None = None  # of the function being read
        self.depth = 0
        self.effects = 0  # counts assignments and calls, to tell whether an expression has any
        self.helpers: dict[object, str] = {}
        self._taken: dict[str, int] = {}

    def fresh(self, name: str) -> str:
        """A name for Slang. No two are alike, so no root is ever hidden by a later variable."""
        stem = result = f"v{name}" if name.startswith(("__", "gl_")) else name
        while result in self._taken or is_reserved(result):
            self._taken[stem] = self._taken.get(stem, 0) + 1
            result = f"{stem}_{self._taken[stem]}"
        self._taken[result] = 0
        return result

    def bind(self, name: str, meaning: Meaning) -> None:
        if name in self.scope.maps[0]:
            raise Refusal(f"`{name}` is declared twice")
        self.scope[name] = meaning

    def emit(self, origin: Token | None, text: str) -> None:
        self.lines.append(Line(origin, "  " * self.depth + text))

    @contextmanager
    def block(self, origin: Token | None, opening: str = "") -> Iterator[None]:
        self.emit(origin, f"{opening} {{".lstrip())
        self.scope = self.scope.new_child()
        self.depth += 1
        yield
        self.depth -= 1
        self.scope = self.scope.parents
        self.emit(origin and self.cursor.last, "}")

    @contextmanager
    def reading(
        self, tokens: Sequence[Token], names: dict[str, Meaning] | None = None
    ) -> Iterator[Cursor]:
        """With `names`, only they and the header are in scope. A refusal leaves the cursor."""
        before = self.cursor, self.scope
        self.cursor = Cursor(tokens)
        if names is not None:
            self.scope = ChainMap(names, self.header_scope)
        yield self.cursor
        if not self.cursor.done:
            raise self.cursor.unexpected("no more", self.cursor.peek())
        self.cursor, self.scope = before

    @contextmanager
    def function(self, result: Type) -> Iterator[list[Line]]:
        before = self.lines, self.result, self.depth
        self.lines, self.result, self.depth = [], result, 0
        yield self.lines
        self.globals += self.lines
        self.lines, self.result, self.depth = before
