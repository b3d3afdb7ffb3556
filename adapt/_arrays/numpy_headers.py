"""Notices cheaply that a NumPy array has been changed in place, as by `resize`, `setflags` or `.shape =`.

Asking each array through Python would cost a launch on the CPU several times as much as all else. So the bytes of the
array objects themselves are compared with those that they had. Their layout is part of NumPy 2's C interface.
"""

import ctypes
from collections.abc import Sequence
from typing import Any, NamedTuple


class _ArrayObject(ctypes.Structure):
    """`PyArrayObject_fields`, after the header that every Python object has."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("ndim", ctypes.c_int),
        ("shape", ctypes.c_void_p),
        ("strides", ctypes.c_void_p),
        ("base", ctypes.c_void_p),
        ("dtype", ctypes.c_void_p),
        ("flags", ctypes.c_int),
    )


class Header(NamedTuple):
    """One array's own description in memory, and a copy of it. It keeps the array alive."""

    array: Any
    fields: Any
    axes: Any
    """The shape and the strides, which NumPy keeps one after the other."""
    saved_fields: bytes
    saved_axes: bytes


def header_of(array: Any) -> Header:
    fields = _ArrayObject.from_address(id(array) + object.__basicsize__)
    axes = (ctypes.c_ssize_t * (2 * fields.ndim)).from_address(fields.shape) if fields.ndim else b""
    return Header(array, fields, axes, bytes(fields), bytes(axes))


class Headers:
    def __init__(self, headers: Sequence[Header]) -> None:
        self._headers = headers
        self._fields, self._axes = [header.fields for header in headers], [header.axes for header in headers]
        self._saved_fields = b"".join(header.saved_fields for header in headers)
        self._saved_axes = b"".join(header.saved_axes for header in headers)

    def unchanged(self) -> bool:
        # The axes' memory can be trusted only once the fields still point to it.
        return b"".join(self._fields) == self._saved_fields and b"".join(self._axes) == self._saved_axes
