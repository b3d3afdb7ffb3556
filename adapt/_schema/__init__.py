"""What a struct declares, and the checks of its definition and its values."""

from adapt._schema import container  # noqa: F401 (it registers structs as containers)
