"""What a struct declares, and the checks of its definition and its values."""
