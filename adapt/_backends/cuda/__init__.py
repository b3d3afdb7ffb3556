"""The CUDA back end: loads a cubin and launches it through the driver, on parameters that are already packed."""

from adapt._backends.cuda.function import Buffer, Function
from adapt._backends.cuda.graphs import capture

__all__ = ["Buffer", "Function", "capture"]
