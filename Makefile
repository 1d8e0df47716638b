PYTHON ?= python3
BIN := .venv/bin
ifeq ($(origin CXX),default)
CXX := c++
endif
# Other versions lay out some lines in other ways.
CLANG_FORMAT ?= clang-format-14
ASCEND_C := hwmodel/frontends/ascendc
HEADERS := $(shell find $(ASCEND_C)/include -type f)
LIBRARY := $(shell find $(ASCEND_C)/library -type f)
CHECK_CPP := $(CXX) -std=c++17 -fsyntax-only -Wall -Wextra -Werror -I$(ASCEND_C)/include -x c++
# Tests start hundreds of interpreters, and each would compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint lint-cpp traces docs

demo: .venv/installed
	$(BIN)/hwmodel run examples/embedding.py --strict --out out/embedding
	$(BIN)/hwmodel run examples/matmul.py --strict --out out/matmul
	@if command -v $(firstword $(CXX)) >/dev/null; then set -x; $(BIN)/hwmodel run examples/add.asc --strict --out out/add; \
	else echo "The Ascend C example is left out, since it needs a C++ compiler: install g++ or clang++."; fi
	@echo "Open a timeline:" out/*/*/timeline.png

test: .venv/installed-for-tests
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -q -n auto --dist worksteal

lint: .venv/installed-for-tests lint-cpp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lint-cpp:
	$(CLANG_FORMAT) --dry-run --Werror $(HEADERS) $(LIBRARY) $(wildcard examples/*.asc benchmarks/search/spaces/*.asc)
	printf '#include "%s"\n' hwmodel/device.h kernel_operator.h $(sort $(HEADERS)) | $(CHECK_CPP) -
	printf '#include "%s"\n' $(sort $(filter %.cpp,$(LIBRARY))) | $(CHECK_CPP) -

traces: .venv/installed
	$(BIN)/python tests/support/reference_traces.py

docs: .venv/installed-for-tests
	$(BIN)/python docs/generators/make_operations.py
	$(BIN)/python docs/generators/make_names.py
	$(BIN)/python docs/generators/make_readme.py
	$(BIN)/python docs/generators/make_page_picture.py
	$(BIN)/python notebooks/refresh.py

.venv/installed: setup.cfg
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-for-tests: .venv/installed
	$(BIN)/pip install -q -e '.[test]'
	touch $@
