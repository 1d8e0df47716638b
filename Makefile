PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint traces docs

demo: .venv/installed
	$(BIN)/hwmodel run examples/embedding.py --strict --out out/embedding
	$(BIN)/hwmodel run examples/matmul.py --strict --out out/matmul
	@echo "Open a timeline:" out/*/*/timeline.png

test: .venv/installed-for-tests
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -q -n auto

lint: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

traces: .venv/installed
	$(BIN)/python tests/support/reference_traces.py

docs: .venv/installed-for-tests
	$(BIN)/python docs/generators/make_operations.py
	$(BIN)/python docs/generators/make_readme.py
	$(BIN)/python notebooks/refresh.py

.venv/installed: setup.cfg
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-for-tests: .venv/installed
	$(BIN)/pip install -q -e '.[test]'
	touch $@
