"""The public calls that take a whole structure: `adapt` and `swap`."""
