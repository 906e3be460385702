PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: lab test test-elsewhere check course reference bench

# Open JupyterLab on the tour. Options go in ARGS: make lab ARGS=--no-browser
lab: $(READY)
	$(BIN)/moollm-nb lab example_notebooks $(ARGS)

# Run the tests. Options go in ARGS: make test ARGS="-k magics"
test: $(READY)
	$(BIN)/pytest --numprocesses=2 --dist=loadfile $(ARGS)

# Run the core's tests and the lessons again, on the branches for Windows and macOS.
test-elsewhere: $(READY)
	PYTHONPATH=$(CURDIR)/tests/elsewhere $(BIN)/pytest --numprocesses=2 $(ARGS) \
		tests/elsewhere/check_the_switch.py tests/test_course.py::test_solved_each_check_passes \
		$(addprefix tests/,storage chat world rules commands render)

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
