"""One file for each array library. `detect` loads every file here, and each registers its library."""
