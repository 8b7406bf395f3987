"""C++ tokens that remember the user's line, and a cursor over them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple


class Token(NamedTuple):
    kind: str  # name, number, string, character, symbol or end
    text: str
    part: str  # source or header
    line: int
    starts_line: bool = False
    after_space: bool = False


class Refusal(Exception):
    """Text that cannot be adapted. Without a token, it is about the one that was read last."""

    def __init__(self, message: str, token: Token | None = None) -> None:
        super().__init__(message)
        self.token = token


_TOKEN = re.compile(
    r"""(?P<newline>\n)
      | (?P<space>[ \t\r\f\v]+|//[^\n]*|/\*.*?\*/)
      | (?P<unclosed>/\*)
      | (?P<name>[A-Za-z_]\w*)
      | (?P<number>\.?\d(?:[eEpP][+-]|'?\w|\.)*)
      | (?P<string>"(?:[^"\\\n]|\\.)*")
      | (?P<character>'(?:[^'\\\n]|\\.)+')
      | (?P<symbol><<=|>>=|\.\.\.|::|->|\+\+|--|<<|>>|&&|\|\||\#\#|[-+*/%&|^<>=!]=|.)""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def tokenize(text: str, part: str) -> list[Token]:
    pieces = re.split(r"\\\r?\n", text)
    splices, length = [], 0
    for piece in pieces[:-1]:
        length += len(piece)
        splices.append(length)
    splices.reverse()

    tokens = []
    line, starts_line, after_space = 1, True, False
    for match in _TOKEN.finditer("".join(pieces)):
        while splices and splices[-1] <= match.start():
            splices.pop()
            line += 1
        kind = str(match.lastgroup)
        token = Token(kind, match[0], part, line, starts_line, after_space)
        if kind == "unclosed":
            raise Refusal("this comment is never closed", token)
        after_space = kind in ("newline", "space")
        if after_space:
            starts_line |= kind == "newline"
            line += match[0].count("\n")
        else:
            tokens.append(token)
            starts_line = False
    return tokens


class Cursor:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = list(tokens)
        self.position = 0
        last = tokens[-1] if tokens else Token("end", "", "source", 1)
        self._end = last._replace(kind="end", text="")

    @property
    def last(self) -> Token:
        return self.peek(-1 if self.position else 0)

    @property
    def done(self) -> bool:
        return self.position >= len(self.tokens)

    def peek(self, ahead: int = 0) -> Token:
        index = self.position + ahead
        return self.tokens[index] if index < len(self.tokens) else self._end

    def at(self, *texts: str) -> bool:
        return self.peek().text in texts

    def next(self) -> Token:
        if self.done:
            raise Refusal("the text ends too early", self._end)
        self.position += 1
        return self.last

    def accept(self, *texts: str) -> bool:
        found = self.at(*texts)
        self.position += found
        return found

    def expect(self, text: str) -> None:
        if text == ">" and self.at(">>"):
            self.tokens[self.position : self.position + 1] = [self.peek()._replace(text=">")] * 2
        if not self.accept(text):
            raise self.unexpected(f"`{text}`", self.last)

    def name(self) -> str:
        if self.peek().kind != "name":
            raise self.unexpected("a name", self.peek())
        return self.next().text

    def unexpected(self, wanted: str, where: Token) -> Refusal:
        found = "the end" if self.done else f"`{self.peek().text}`"
        return Refusal(f"expected {wanted}, and found {found}", where)

    def group(self) -> list[Token]:
        """Passes the bracket that opens here and its partner, and returns what is between."""
        first, start = self.next(), self.position
        waiting = [_CLOSERS[first.text]]
        while waiting:
            if self.done:
                raise Refusal(f"this `{first.text}` is never closed", first)
            if self.at(*_CLOSERS.values()):
                self.expect(waiting.pop())
            elif (text := self.next().text) in _CLOSERS:
                waiting.append(_CLOSERS[text])
        return self.tokens[start : self.position - 1]

    def until(self, *texts: str) -> list[Token]:
        """Passes the tokens before the first of `texts` outside brackets, or before the end."""
        start = self.position
        while not self.done and not self.at(*texts):
            if self.at(*_CLOSERS):
                self.group()
            else:
                self.next()
        return self.tokens[start : self.position]
