PYTHON ?= python3
BIN := .venv/bin
# The package takes a range of torch. This is the tested release, which has no wheel for Python 3.15.
TORCH ?= torch==2.13.0; python_version < "3.15"

# Only what the tests import is compiled, once, and every process then shares it.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint pytest

run: .venv/.app
	$(BIN)/biascore dashboard

test: lint pytest

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

pytest: .venv/.dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses logical --maxprocesses 4

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.app: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install -e . '$(TORCH)'
	touch $@

.venv/.dev: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --no-compile -e '.[dev]' '$(TORCH)'
	touch $@ .venv/.app
