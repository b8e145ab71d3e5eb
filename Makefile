PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint setup system

run: setup
	$(BIN)/perceptron-gui

# The second pass runs the learning rules as plain Python, where a bad index raises.
test: setup
	$(BIN)/python -m pytest -q
	NUMBA_DISABLE_JIT=1 $(BIN)/python -m pytest -q tests/core/test_rules.py

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: system .venv/installed

system:
	@sh packaging/install-system-packages.sh "$(PYTHON)"

.venv/installed: pyproject.toml packaging/constraints.txt | system
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint packaging/constraints.txt --editable ".[dev]"
	touch $@
