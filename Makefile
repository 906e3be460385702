PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: lab test check course reference bench

# Open JupyterLab on the tour. Options go in ARGS: make lab ARGS=--no-browser
lab: $(READY)
	$(BIN)/moollm-nb lab example_notebooks $(ARGS)

# Run the tests. Options go in ARGS: make test ARGS="-k magics"
test: $(READY)
	$(BIN)/pytest --numprocesses=2 --dist=loadfile $(ARGS)

# Run the lessons and store their outputs in them. For just one: make course ARGS=04
course: $(READY)
	$(BIN)/python -m tests.course $(ARGS)

# Write docs/commands.md from the commands' docstrings.
reference: $(READY)
	$(BIN)/python -m tests.reference

# Run the benchmarks. For just some: make bench ARGS="commands opening"
bench: $(READY)
	$(BIN)/python -m pip install --quiet --editable '.[dev,bench]'
	$(BIN)/python -m benchmarks $(ARGS)

# Check the style, the types and the order of the layers.
check: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

$(READY): pyproject.toml $(wildcard kernelspec/*)
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed. Name one, as in: make lab PYTHON=python3.13")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
