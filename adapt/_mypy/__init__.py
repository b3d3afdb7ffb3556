"""The rule and the type of `adapt()`, on mypy's types. tests/schema/corpus.py keeps it in step with `_schema`."""
