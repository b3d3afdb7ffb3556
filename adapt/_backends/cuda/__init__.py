"""The CUDA back end: loads a cubin and launches it through the driver, on parameters that are already packed."""

from adapt._backends.cuda.function import Function

__all__ = ["Function"]
