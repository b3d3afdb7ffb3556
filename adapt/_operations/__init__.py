"""The public calls that take a whole structure: `adapt`, `swap` and `describe`."""
