"""Containers: the registry that says how each opens and closes, and the one walk over them."""
