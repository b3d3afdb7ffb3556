"""From a function and the layout of its arguments to compiled code.

A struct reaches the compiler as a named tuple of the fields that the kernel reads, which Numba flattens into
parameters by itself. Everything else that a struct can do is rewritten away before typing:

    layout      what is known of an argument at compile time
    usage       which fields the body can read; `selection` drops the rest
    blueprint   the named tuple that stands for a struct
    desugar     methods, operators, constructors and constants become plain calls and values
    probe       a trial type inference, which tells `desugar` where the structs are

Those modules see a compiler only through `Compiler`, which `numba_cuda` and `mlir` implement. `program` holds one
specialisation's code for each device, `effects` reads its writes from the IR, and `cache` keeps it on disk.
"""
