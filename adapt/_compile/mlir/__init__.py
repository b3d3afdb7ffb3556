"""The adapter for numba-cuda-mlir. It has a copy of Numba's front end, so all that comes before typing is shared.

adapter     compiles, and packs arrays as its dispatcher does
tuples      the lowering that it lacks for tuples, and so for structs
optionals   values that may be None
statements  the way of each statement through `operands`, which casts, and `indexing`; the checks of `debug`
repairs     a few more things that it lowers wrongly
first_release  refuses what only version 0.6.0 gets wrong
faults      exceptions with their place
dialect     its LLVM IR, put as numba-cuda would put it, for the CPU back end and the search for writes
"""
