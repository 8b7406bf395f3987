"""Copies of the functions in support.slang."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from .context import Context, Line
from .types import BOOL, UINT, Type


@cache
def _functions() -> dict[str, str]:
    text = re.sub(r"//.*\n", "", Path(__file__).with_name("support.slang").read_text("utf-8"))
    pieces = [" ".join(piece.split()) for piece in text.strip().split("\n\n")]
    return {piece.split("(")[0].split()[1]: piece for piece in pieces}


def call(context: Context, name: str, type_: Type, arguments: list[str], **words: str) -> str:
    """Each line has its own copy, so that findings and profiles name the line of the call."""
    origin = context.cursor.last
    key = (name, type_, origin.part, origin.line, *words.values())
    if key not in context.helpers:
        context.helpers[key] = context.fresh(f"metal_{name}")
        words |= {"B": str(BOOL.vector(type_.lanes)), "U": str(UINT.vector(type_.lanes))}
        words["LANES"] = str(type_.lanes)
        words |= {"BITS": str(type_.bits), "MASK": f"{(1 << min(type_.bits, 32)) - 1}u"}
        text = _functions()[name].replace(f" {name}(", f" {context.helpers[key]}(", 1)
        # No name of the user's starts with two underscores, so these hide none of their arrays.
        for local in set(re.findall(r"(?:\bT|\bu?int) ([a-z_]+)(?=[,)]| =)", text)):
            text = re.sub(rf"\b{local}\b", f"__{local}", text)
        text = re.sub(r"\bT\b", str(type_), text)
        text = re.sub(r"(?<!\$)\$([A-Z]+)", lambda match: words[match[1]], text)
        context.globals.append(Line(origin, text))
    return f"{context.helpers[key]}({', '.join(arguments)})"
