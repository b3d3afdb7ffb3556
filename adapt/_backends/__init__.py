"""Back ends: each loads compiled code and runs it on packed arguments."""
