"""From a function and the layout of its arguments to compiled code.

A struct reaches the compiler as a named tuple of the fields that the kernel reads, which Numba flattens into
parameters by itself. Everything else that a struct can do is rewritten away before typing, by `structs`.

That package sees a compiler only through `Compiler`, which `numba_cuda` and `mlir` implement. `program` holds one
specialisation's code for each device, `effects` reads its writes from the IR, `watch` tells when it is out of date, and
`cache` keeps it on disk.
"""
