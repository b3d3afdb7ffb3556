"""Recognises the array classes of libraries that mypy cannot see into, such as CuPy.

To mypy each is `Any`, named after the local import alias. The plugin makes it an `Any` named after the real class,
which survives type aliases and the cache, and changes nothing else.
"""

import ast
import functools
import re
from pathlib import Path

from mypy.nodes import Import, ImportFrom, MypyFile, Var
from mypy.types import AnyType, ProperType

_DENSE = re.compile(
    r"cupy(\..*)?\.ndarray|torch\.(Tensor|nn\.(parameter\.)?Parameter)|jax\.Array|numba.*\.DeviceNDArray"
)
_SPARSE = re.compile(r"(cupyx\.)?scipy\.sparse(\.\w+)?\.(\w{3}_(array|matrix)|sparray|spmatrix)")


def is_sparse_name(name: str) -> bool:
    return _SPARSE.fullmatch(name) is not None


def array_name(kind: ProperType) -> str | None:
    return _if_array(kind.missing_import_name) if isinstance(kind, AnyType) else None


def array_class(fullname: str, modules: dict[str, MypyFile]) -> str | None:
    """`cupy.ndarray` for `sim.cp.ndarray`, where `sim` has `import cupy as cp`."""
    return _if_array(imported_name(fullname, modules))


def _if_array(name: str | None) -> str | None:
    return name if name and (_DENSE.fullmatch(name) or is_sparse_name(name)) else None


def imported_name(fullname: str, modules: dict[str, MypyFile]) -> str | None:
    parts = fullname.split(".")
    cut = next((cut for cut in range(len(parts) - 1, 0, -1) if ".".join(parts[:cut]) in modules), None)
    if cut is None:
        return None
    module = modules[".".join(parts[:cut])]
    symbol = module.names.get(parts[cut])
    if symbol and not (isinstance(symbol.node, Var) and symbol.node.is_suppressed_import):
        return None
    target = imports(module).get(parts[cut])
    return ".".join([target, *parts[cut + 1 :]]) if target else None


def source_nodes(path: str) -> list[ast.AST]:
    """All the statements of a module's source, as it is on disk now."""
    try:
        return _nodes_of(Path(path).read_bytes())
    except (OSError, SyntaxError):
        return []


@functools.lru_cache(maxsize=16)
def _nodes_of(source: bytes) -> list[ast.AST]:
    return [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt)]


def imports(module: MypyFile) -> dict[str, str]:
    statements: list[tuple[str | None, list[tuple[str, str | None]]]] = []
    if module.is_cache_skeleton:
        # The cache keeps a module's names, but not where they came from.
        for node in source_nodes(module.path):
            if isinstance(node, ast.Import | ast.ImportFrom):
                statements.append((getattr(node, "module", None), [(n.name, n.asname) for n in node.names]))
    for statement in module.imports:
        if isinstance(statement, Import):
            statements.append((None, statement.ids))
        elif isinstance(statement, ImportFrom):
            statements.append((statement.id, statement.names))
    found = {}
    for source, names in statements:
        for name, alias in names:
            if source:
                found[alias or name] = f"{source}.{name}"
            else:
                found[alias or name.partition(".")[0]] = name if alias else name.partition(".")[0]
    return found
