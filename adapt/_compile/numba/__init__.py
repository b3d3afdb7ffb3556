"""The compiler numba-cuda."""
