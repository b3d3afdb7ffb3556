"""LLVM IR, for the CPU back end and for both compilers.

reader      definitions, parameters, instructions and operands, from the IR's text
editing     changes to that text
body        a function whose blocks and instructions can be changed
flow        orders, dominators and loops of a graph of blocks
effects     which arrays a kernel may write, and whether its threads work together
toolchain   LLVM's own parser, linker, optimiser and JIT. Only this module imports llvmlite
interrupts  holds Ctrl-C back while LLVM is at work
"""
