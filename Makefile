# docs/building.md and docs/internals/testing.md describe the targets. None needs root.

PYTHON ?= python3
VENV := .venv/bin
TOOLS := .tools/bin
PYTEST := $(VENV)/python -m pytest --numprocesses auto --maxprocesses 8 --dist worksteal
MINUTES ?= 30
PREFIX = /usr/local
SIMULATORS = yes
OPENSSL =

ifneq ($(words $(CURDIR)),1)
$(error the compilers in .tools cannot work under a path with spaces; move "$(CURDIR)")
endif

ifeq ($(filter yes no,$(SIMULATORS)),)
$(error SIMULATORS is yes or no, not "$(SIMULATORS)")
endif

.DEFAULT_GOAL := help
.NOTPARALLEL:
LINTS := lint-python lint-cpp lint-kernels lint-tcl lint-verilog
.PHONY: help setup native run test test-slow test-full test-ci lint $(LINTS) clean
.PHONY: install uninstall check-prefix wheel board-wheel board-bundle

help:
	@echo 'make setup      install Python packages into .venv, and hardware tools into .tools'
	@echo 'make run        make keys with every scheme, then sign and verify in RTL simulation'
	@echo 'make install    libpqfpga, its simulators and the OpenSSL provider, under PREFIX=/usr/local'
	@echo 'make uninstall  remove those again'
	@echo 'make wheel      the Python package, into build/wheels; board-wheel makes it for AArch64'
	@echo 'make board-bundle  that and its dependencies, for a board without a network'
	@echo 'make test       the quick tests'
	@echo 'make test-slow  the longer tests: RTL, area, notebooks, packaging; installs more tools'
	@echo 'make test-full  every test'
	@echo 'make test-ci    the slow and full tests as CI takes them, for MINUTES=$(MINUTES)'
	@echo 'make lint       check the Python, notebooks, C, C++, Tcl and Verilog, and the rules for kernels'
	@echo 'make clean      remove build/, with the cache and the reports'

setup: .venv/dev.stamp native

.venv/run.stamp: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 10))' || \
	  { echo 'error: Python 3.10 or later is needed; name one with PYTHON=...' >&2; exit 1; }
	@echo 'Installing Python packages into .venv'
	@test -x $(VENV)/pip || $(PYTHON) -m venv .venv
	@$(VENV)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt -e .
	@touch $@

.venv/dev.stamp: requirements-dev.txt requirements-compiled.txt .venv/run.stamp
	@echo 'Installing test and lint packages into .venv'
	@$(VENV)/python -m pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	@$(VENV)/python -m pip install --quiet --disable-pip-version-check -r requirements-compiled.txt || \
	  echo 'note: the peers of requirements-compiled.txt did not build, so their tests will be skipped'
	@touch $@

.tools/tools.stamp: scripts/install_tools.py | .venv/run.stamp
	@echo 'Installing clang, g++, Verilator and Yosys into .tools (2 GB)'
	@$(VENV)/python scripts/install_tools.py .tools
	@$(VENV)/python scripts/install_tools.py .tools python-3.10
	@touch $@

# It compiles only what has changed, and so does the first Accelerator after a change.
native: .venv/run.stamp .tools/tools.stamp
	@$(VENV)/python host/pqfpga/native/build.py

run: native
	@$(VENV)/python -m pqfpga.demo

# As they were typed, and through the environment, so that neither make nor a shell expands them.
install uninstall check-prefix: export INSTALL_PREFIX := $(value PREFIX)
install uninstall: export INSTALL_DESTDIR := $(value DESTDIR)
install: export INSTALL_OPENSSL := $(value OPENSSL)
install: export INSTALL_TOOLS := $(TOOLS)
unexport PREFIX DESTDIR OPENSSL

# The system's compiler comes first, since ours writes the clone's path into all that it links.
ifeq ($(origin CC) $(SIMULATORS),default yes)
CC := $(if $(shell command -v cc),cc,$(TOOLS)/gcc)
endif

install: export CC := $(CC)
install: export CFLAGS := $(CFLAGS)
install: export LDFLAGS := $(LDFLAGS)
install: check-prefix $(if $(filter yes,$(SIMULATORS)),.venv/run.stamp .tools/tools.stamp)
	@sh scripts/install_library.sh library
ifeq ($(SIMULATORS),yes)
	@$(VENV)/python -m pqfpga.backends.installed "$$INSTALL_DESTDIR$$INSTALL_PREFIX/lib/pqfpga"
endif
	@printf 'Installed. PKG_CONFIG_PATH=%s/lib/pkgconfig finds it.\n' "$$INSTALL_PREFIX"

check-prefix:
	@sh scripts/install_library.sh check

uninstall:
	@sh scripts/install_library.sh remove

wheel: .venv/run.stamp .tools/tools.stamp
	@$(VENV)/python scripts/wheels.py build/wheels

board-wheel: .venv/run.stamp
	@$(VENV)/python scripts/wheels.py build/wheels --board

board-bundle: .venv/run.stamp
	@rm -rf build/board-bundle
	@$(VENV)/python scripts/wheels.py build/board-bundle --bundle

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
