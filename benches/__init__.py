"""Benchmarks. Each times adapt and its peers side by side in one process, checks their results and reports ratios."""
