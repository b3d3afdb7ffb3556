"""What a kernel is told of its arguments: their types, and where their bytes lie in the parameter buffer."""
