"""Errors that quote the user's own text."""

from __future__ import annotations

import re

from .assembly import Text
from .tokens import Refusal

_SLANG_ERROR = re.compile(
    r"^(?:fatal )?error\[\w+\]: (?P<title>.*)\n *--> (?P<file>.*?):(?P<line>\d+):\d+\n"
    r"(?P<quoted>(?:[ \d]*\|.*\n?)*)",
    re.MULTILINE,
)


def _located(text: Text, message: str, part: str, line: int) -> str:
    lines = (text.header if part == "header" else text.source).split("\n")
    own = lines[min(line, len(lines)) - 1].strip()
    return f"{message}\n  --> {text.file(part)}:{line}\n{line:>4} | {own[:200]}"


def describe(text: Text, refusal: Refusal) -> str:
    part, line = (refusal.token.part, refusal.token.line) if refusal.token else ("source", 1)
    return _located(text, str(refusal), part, line)


def at_own_lines(text: Text, message: str) -> str:
    """Slang's errors with the user's text, or `message` itself if none is at a user's line."""
    found: dict[str, None] = {}
    for error in _SLANG_ERROR.finditer(message):
        for part in ("source", "header"):
            if error["file"].endswith(text.file(part)):
                detail = re.search(r"\| *\^+-* (.+)", error["quoted"])
                words = detail[1] if detail else error["title"]
                found[_located(text, words, part, int(error["line"]))] = None
    return "\n".join(found) or message
