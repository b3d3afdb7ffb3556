"""Marks functions for LLVM's inliner, in the IR's text: llvmlite 0.46 would put the mark on the return value."""

import re
from collections.abc import Container

_DEFINITION = re.compile(r'^(define [^@\n]*@(?:"([^"]*)"|([-\w$.]+))\(.*\)(?: \w*unnamed_addr)?)([^()\n]*\{)$', re.M)


def always_inline(text: str, keep: Container[str]) -> str:
    """The module, as LLVM prints it, with every definition marked but those named in `keep`."""

    def mark(found: re.Match[str]) -> str:
        return found[0] if (found[2] or found[3]) in keep else f"{found[1]} alwaysinline{found[4]}"

    return _DEFINITION.sub(mark, text)
