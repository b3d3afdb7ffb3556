"""Edits LLVM IR as text, since llvmlite can read a parsed module but not change its instructions."""

import re
from collections.abc import Callable, Container

from adapt._llvm.reader import DEFINITION, Function

_CODE_LINE = re.compile(r"^(?: |define |declare |attributes ).*", re.M)


def replace_in_code(text: str, pattern: str, replacement: str | Callable[[re.Match[str]], str], count: int = 0) -> str:
    """`re.sub` on each line of code, which spares the strings in globals and metadata."""
    compiled = re.compile(pattern)
    return _CODE_LINE.sub(lambda line: compiled.sub(replacement, line[0], count), text)


def edit_functions(text: str, edit: Callable[[Function], str]) -> str:
    """Replaces each definition's head and body by what `edit` gives for it."""
    return DEFINITION.sub(lambda found: edit(Function(found)), text)


def allow_inlining(text: str) -> str:
    """Lifts the bans that `debug` puts on every function. A harmless attribute stands in, so that no list is empty."""
    return replace_in_code(text, r" (?:noinline|optnone)\b", " nounwind")


def always_inline(text: str, keep: Container[str]) -> str:
    """Marks every definition but those named in `keep`. llvmlite 0.46 would put the mark on the return value."""

    def mark(function: Function) -> str:
        marked = re.sub(r"^.*\)(?: \w*unnamed_addr)?", r"\g<0> alwaysinline", function.head)
        return (function.head if function.name in keep else marked) + function.body

    return edit_functions(text, mark)
