# docs/building.md describes the targets. Nothing here needs root or a system compiler.

PYTHON ?= python3
VENV := .venv/bin
TOOLS := .tools/bin
PYTEST := $(VENV)/python -m pytest --numprocesses auto --maxprocesses 8 --dist worksteal
MINUTES ?= 30

ifneq ($(words $(CURDIR)),1)
$(error the compilers in .tools cannot work under a path with spaces; move "$(CURDIR)")
endif

.DEFAULT_GOAL := help
.NOTPARALLEL:
LINTS := lint-python lint-cpp lint-kernels lint-tcl lint-verilog
.PHONY: help setup run test test-slow test-full test-ci lint $(LINTS) clean

help:
	@echo 'make setup      install Python packages into .venv, and hardware tools into .tools'
	@echo 'make run        make keys, sign and verify with every scheme, in RTL simulation'
	@echo 'make test       the quick tests'
	@echo 'make test-slow  the longer tests: RTL, area, notebooks, packaging; installs more tools'
	@echo 'make test-full  every test'
	@echo 'make test-ci    the slow and full tests as CI takes them, for MINUTES=$(MINUTES)'
	@echo 'make lint       check the Python, notebooks, C, C++, Tcl and Verilog, and the rules for kernels'
	@echo 'make clean      remove build/, with the cache and the reports'

setup: .venv/dev.stamp .tools/tools.stamp

.venv/run.stamp: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 10))' || \
	  { echo 'error: Python 3.10 or later is needed; name one with PYTHON=...' >&2; exit 1; }
	@echo 'Installing Python packages into .venv'
	@test -x $(VENV)/pip || $(PYTHON) -m venv .venv
	@$(VENV)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt -e .
	@touch $@

.venv/dev.stamp: requirements-dev.txt .venv/run.stamp
	@echo 'Installing test and lint packages into .venv'
	@$(VENV)/python -m pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	@touch $@

.tools/tools.stamp: scripts/install_tools.py | .venv/run.stamp
	@echo 'Installing clang, g++, Verilator and Yosys into .tools (2 GB)'
	@$(VENV)/python scripts/install_tools.py .tools
	@touch $@

run: .venv/run.stamp .tools/tools.stamp
	@$(VENV)/python -m pqfpga.demo

test: setup
	$(PYTEST) -m 'not slow and not full'

test-slow: setup
	$(PYTEST) -m 'slow and not full'

test-full: setup
	$(PYTEST)

test-ci: setup
	$(PYTEST) -m 'slow or full' --dist loadgroup --no-loadscope-reorder -rfE --minutes=$(MINUTES)

lint: $(LINTS)

lint-python: setup
	$(VENV)/ruff check .
	$(VENV)/ruff format --check .
	$(VENV)/mypy
	$(VENV)/lint-imports --no-cache --no-logo

lint-cpp: setup
	$(VENV)/python scripts/lint.py cpp $(LINT_CPP)

lint-kernels: setup
	$(VENV)/python scripts/lint.py kernels

lint-tcl: setup
	@$(VENV)/python scripts/install_tools.py .tools tclint
	$(VENV)/python scripts/lint.py tcl

lint-verilog: setup
	$(VENV)/python scripts/lint.py verilog

clean:
	rm -rf build .mypy_cache .pytest_cache .ruff_cache
