"""`make gpu-check`: all that only a real GPU can show, in one report."""
