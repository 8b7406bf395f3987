"""Adapts a kernel body in Metal's language, with its header, to a Slang kernel."""

from .assembly import Adapted, Input, Output, Text, adapt
from .messages import at_own_lines, describe
from .tokens import Refusal
from .vocabulary import is_keyword

__all__ = [
    "Adapted",
    "Input",
    "Output",
    "Refusal",
    "Text",
    "adapt",
    "at_own_lines",
    "describe",
    "is_keyword",
]
