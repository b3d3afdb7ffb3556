"""Dataclasses as arguments of Numba CUDA kernels."""
