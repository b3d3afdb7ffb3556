"""The compiler numba-cuda: `compiler` compiles, and `patches` lists every part of it that is replaced."""
