"""When compiled code may be used again: what it depends on, the check at each launch, and the disk cache."""
