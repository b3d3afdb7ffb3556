"""From a function and the types of its arguments to compiled code.

A struct reaches the compiler as a named tuple of the fields that the kernel reads, which Numba flattens into
parameters by itself. Everything else that a struct can do is rewritten away before typing, by `structs`.

    program         one specialisation's code for each device; `read_only` refuses its writes to read-only arrays
    compiler        the interface to a compiler; `compilers` chooses one and loads it, and `versions` checks it
    numba, mlir     the two compilers, on the base in `numba_compiler`. Each has a `patches`, with all that it replaces
    patching        applies those; `front_end` and `bytecode` have the ones that both share
    structs         the passes that take structs out of the code; `members` finds their methods
    cross_compiler  lets a kernel use what it imported from the other compiler
    signatures      Numba's, as a kernel or a device function declares them
    exceptions      numbers what a kernel can raise; `diagnostics` explains a compile that failed
    cache           what code depends on, when it is out of date, and its copy on disk
    intrinsics      `grid1`, `grid2` and `grid3`
    row_stack       lets numba-cuda be imported with NumPy 2.5
"""
