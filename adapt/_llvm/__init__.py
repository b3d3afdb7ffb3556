"""LLVM IR: reading it, editing it, finding its writes, and LLVM's own optimiser and JIT."""
