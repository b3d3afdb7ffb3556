"""Each CPU benchmark three times: as a CUDA kernel, as a `prange` loop, and for Warp."""

import math
from typing import Any

import numpy as np
import warp as wp
from numba import cuda, njit, prange

by_hand = njit(parallel=True)
QUARTER = np.float32(0.25)


def axpy(a: Any, x: Any, y: Any) -> None:
    i = cuda.grid(1)
    if i < x.shape[0]:
        y[i] += a * x[i]


@by_hand
def axpy_by_hand(a: Any, x: Any, y: Any) -> None:
    for i in prange(x.shape[0]):
        y[i] += a * x[i]


@wp.kernel
def axpy_warp(a: float, x: wp.array[float], y: wp.array[float]) -> None:
    i = wp.tid()
    y[i] = y[i] + a * x[i]


def stencil_x_on_rows(u: Any, v: Any) -> None:
    i, j = cuda.grid(2)
    if 0 < i < u.shape[0] - 1 and 0 < j < u.shape[1] - 1:
        v[i, j] = QUARTER * (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1])


def stencil_x_on_columns(u: Any, v: Any) -> None:
    j, i = cuda.grid(2)
    if 0 < i < u.shape[0] - 1 and 0 < j < u.shape[1] - 1:
        v[i, j] = QUARTER * (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1])


@by_hand
def stencil_by_hand(u: Any, v: Any) -> None:
    for i in prange(1, u.shape[0] - 1):
        for j in range(1, u.shape[1] - 1):
            v[i, j] = QUARTER * (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1])


@wp.kernel
def stencil_warp(u: wp.array2d[float], v: wp.array2d[float]) -> None:
    i, j = wp.tid()
    if i > 0 and i < u.shape[0] - 1 and j > 0 and j < u.shape[1] - 1:
        v[i, j] = 0.25 * (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1])


@by_hand
def kick_by_hand(pos: Any, vel: Any, mass: Any, dt: float) -> None:
    for i in prange(len(mass)):
        ax = ay = az = 0.0
        for j in range(len(mass)):
            if j != i:
                dx, dy, dz = pos[j, 0] - pos[i, 0], pos[j, 1] - pos[i, 1], pos[j, 2] - pos[i, 2]
                r2 = dx * dx + dy * dy + dz * dz
                pull = mass[j] / (r2 * math.sqrt(r2))
                ax, ay, az = ax + pull * dx, ay + pull * dy, az + pull * dz
        vel[i, 0] += dt * ax
        vel[i, 1] += dt * ay
        vel[i, 2] += dt * az


@wp.kernel
def kick_warp(
    pos: wp.array2d[wp.float64], vel: wp.array2d[wp.float64], mass: wp.array[wp.float64], dt: wp.float64
) -> None:
    i = wp.tid()
    a = wp.vec3d()
    for j in range(mass.shape[0]):
        if j != i:
            d = wp.vec3d(pos[j, 0] - pos[i, 0], pos[j, 1] - pos[i, 1], pos[j, 2] - pos[i, 2])
            r2 = wp.dot(d, d)
            a += d * (mass[j] / (r2 * wp.sqrt(r2)))
    for k in range(3):
        vel[i, k] = vel[i, k] + dt * a[k]


def product(a: Any, x: Any, y: Any) -> None:
    row = cuda.grid(1)
    if row < a.shape[0]:
        total = 0.0
        for k in range(a.indptr[row], a.indptr[row + 1]):
            total += a.data[k] * x[a.indices[k]]
        y[row] = total


@by_hand
def product_by_hand(indptr: Any, indices: Any, data: Any, x: Any, y: Any) -> None:
    for row in prange(len(y)):
        total = 0.0
        for k in range(indptr[row], indptr[row + 1]):
            total += data[k] * x[indices[k]]
        y[row] = total


@wp.kernel
def product_warp(
    indptr: wp.array[int],
    indices: wp.array[int],
    data: wp.array[wp.float64],
    x: wp.array[wp.float64],
    y: wp.array[wp.float64],
) -> None:
    row = wp.tid()
    total = wp.float64(0.0)
    for k in range(indptr[row], indptr[row + 1]):
        total += data[k] * x[indices[k]]
    y[row] = total
