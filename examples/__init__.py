"""Short programs. Run one from the repository root, like `python -m examples.solar_system`."""
