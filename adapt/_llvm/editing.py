"""Edits LLVM IR as text, since llvmlite can read a parsed module but not change its instructions."""

import re
from collections.abc import Callable, Container

from adapt._llvm import reader
from adapt._llvm.reader import DEFINITION, LOCAL, NAME, Function

_CODE_LINE = re.compile(r"^(?: |define |declare |attributes ).*", re.M)


def replace_in_code(text: str, pattern: str, replacement: str | Callable[[re.Match[str]], str], count: int = 0) -> str:
    """`re.sub` on each line of code, which spares the strings in globals and metadata."""
    compiled = re.compile(pattern)
    return _CODE_LINE.sub(lambda line: compiled.sub(replacement, line[0], count), text)


def edit_functions(text: str, edit: Callable[[Function], str]) -> str:
    """Replaces each definition's head and body by what `edit` gives for it."""
    return DEFINITION.sub(lambda found: edit(Function(found)), text)


def replace_function(text: str, name: str, definitions: str) -> str:
    """Puts whole definitions in the place of one."""
    opened = definitions.rstrip().removesuffix("}")
    return edit_functions(text, lambda function: opened if function.name == name else function.head + function.body)


def allow_inlining(text: str) -> str:
    """Lifts the bans that `debug` puts on every function. A harmless attribute stands in, so that no list is empty."""
    return replace_in_code(text, r" (?:noinline|optnone)\b", " nounwind")


def always_inline(text: str, keep: Container[str]) -> str:
    """Marks every definition but those named in `keep`. llvmlite 0.46 would put the mark on the return value."""

    def mark(function: Function) -> str:
        marked = re.sub(r"^.*\)(?: \w*unnamed_addr)?", r"\g<0> alwaysinline", function.head)
        return (function.head if function.name in keep else marked) + function.body

    return edit_functions(text, mark)


def declare_missing(text: str) -> str:
    """Declares each function that the module calls but does not know, with the types of its first call."""
    known = {name.strip('"') for name in re.findall(rf"^(?:declare|define) [^@\n]*@({NAME})\(", text, re.M)}
    declarations = []
    for result, name, given in re.findall(rf"^  (?:{LOCAL} = )?call ([^@\n]+) @({NAME})(\(.*)", text, re.M):
        if name.strip('"') not in known:
            known.add(name.strip('"'))
            declarations.append(f"declare {result} @{name}({', '.join(map(reader.type_of, reader.arguments(given)))})")
    return "\n".join([text, *declarations, ""])


def zero_by_memset(text: str) -> str:
    """Numba clears a local array with one store, which LLVM's SROA would turn into one for each element."""
    store = rf"^  store (\[\d{{3,}} x .*\]) zeroinitializer, ptr ({LOCAL}), align \d+.*"
    size = r"ptrtoint (ptr getelementptr (\1, ptr null, i32 1) to i64)"
    return re.sub(store, rf"  call void @llvm.memset.p0.i64(ptr \2, i8 0, i64 {size}, i1 false)", text, flags=re.M)
