"""A GPU's limits on the shape of a launch. The CPU back end keeps to them too."""

Dim = tuple[int, int, int]

MAX_THREADS = 1024  # in a block; the CPU scheduler's tables have room for this many
MAX_BLOCK = (1024, 1024, 64)
MAX_GRID = (2**31 - 1, 65535, 65535)
