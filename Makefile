PYTHON ?= python3
# With an NVIDIA driver, the extra that matches it. Override with EXTRA=cu12, EXTRA=cu13 or EXTRA=.
EXTRA ?= $(shell nvidia-smi 2>/dev/null | sed -n 's/.*CUDA Version: \(1[23]\).*/cu\1/p')
PACKAGE = .$(if $(EXTRA),[$(EXTRA)])
NEW_PYTHON ?= python3.13
OLDEST_MYPY = 1.16.0
BEHAVIOUR = tests/compile tests/convert tests/launch tests/memory tests/test_workloads.py
BIN = .venv/bin

.PHONY: demo example bench docs test test-new-python lint clean

demo: .venv-demo/ready
	.venv-demo/bin/python -m examples.solar_system

# NAME=dask_sweep picks another of examples/.
example: .venv/ready
	$(BIN)/python -m examples.$(or $(NAME),cavity)

# The test driver takes the place of libcuda for a whole process, so its tests have a run of their own.
test: .venv/ready
	$(BIN)/pytest
	$(BIN)/pytest --test-driver
	$(BIN)/pytest --compiler mlir $(BEHAVIOUR)
	$(BIN)/pytest --compiler mlir $(BEHAVIOUR) --test-driver

# PEP 695 needs Python 3.12. This environment also has the oldest mypy that we support, and no CuPy or torch.
test-new-python:
	$(NEW_PYTHON) -m venv .venv-new
	.venv-new/bin/pip install --quiet --editable . pytest hypothesis scipy "mypy==$(OLDEST_MYPY)"
	.venv-new/bin/pytest tests/schema tests/typing tests/compile/test_members.py tests/compile/test_constants.py
	.venv-new/bin/pip install --quiet --upgrade mypy
	.venv-new/bin/pytest tests/typing

# SUITES="launch gpu" picks some. With a GPU, this measures the GPU rows too.
bench: .venv/ready
	$(BIN)/python -m benches $(SUITES)

docs: .venv/ready
	$(BIN)/mkdocs build --strict

lint: .venv/ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

.venv-demo/ready: pyproject.toml
	$(PYTHON) -m venv .venv-demo
	.venv-demo/bin/pip install --quiet --editable "$(PACKAGE)"
	touch $@

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "pip>=25.1"
	$(BIN)/pip install --quiet --editable ".[mlir$(EXTRA:%=,%)]" --group test $(if $(EXTRA),,--group no-gpu)
	touch $@

clean:
	rm -rf .venv .venv-* build dist site
