"""`adapt()`: walk a structure, move its arrays together, and build the structure again."""
