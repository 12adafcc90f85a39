# Every target sets up its own environment in .venv, and again when pyproject.toml changes.

PYTHON ?= python3
BIN := .venv/bin

# Passed through the environment, unexpanded, so that a file's name may hold any character.
override TEXTS := $(value TEXTS)
export TEXTS

.PHONY: help demo test test-slow thorough held-files windows mutants lowest lint benchmark kenlm

help:
	@echo 'make demo        compare two short texts; TEXTS="a.txt b.txt" takes your own'
	@echo 'make test        run the quick tests; ARGS goes to pytest'
	@echo 'make test-slow   run the rest: Spark, the browser, kills, limits, fuzzing and the docs'
	@echo 'make thorough    run every kill, the limits and a long fuzz'
	@echo 'make held-files  run the storage tests as on Windows, where an open file cannot be deleted'
	@echo 'make windows     run the main job, the workbench and the storage tests under Wine'
	@echo 'make mutants     break each file of sql/ in turn, and see that a test notices'
	@echo 'make lowest      run the quick tests on the lowest versions that pyproject.toml allows'
	@echo 'make lint        check style, types and the direction of imports'
	@echo 'make benchmark   time lmsql against its peers; ARGS="--help" says more'
	@echo 'make kenlm       build KenLM and print its folder; as LMSQL_KENLM, tests check against it'

demo: .venv/installed
	@$(BIN)/python examples/demo.py

test: .venv/installed-dev
	$(BIN)/python -m pytest -n 2 -m 'not slow' $(ARGS)

test-slow: .venv/installed-dev
	$(BIN)/python -m pytest -n 2 -m slow $(ARGS)

thorough: .venv/installed-dev
	LMSQL_THOROUGH=1 $(BIN)/python -m pytest -n 2 tests/storage tests/test_limits.py tests/test_fuzzing.py \
		tests/web/test_changes.py $(ARGS)

held-files: .venv/installed-dev
	LMSQL_HELD_FILES=1 $(BIN)/python -m pytest -n 2 tests/storage tests/models/index $(ARGS)

windows:
	PYTHONUTF8=1 tests/windows/python -m pytest $(or $(ARGS),tests/test_main_job.py tests/storage)

mutants: .venv/installed-dev
	$(BIN)/python tests/support/mutants.py $(ARGS)

lowest: build/lowest/installed
	build/lowest/bin/python -m pytest -n 2 -m 'not slow' $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy benchmarks examples
	$(BIN)/lint-imports --no-cache

benchmark: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

kenlm: .venv/installed
	@$(BIN)/python -m benchmarks.kenlm build/benchmarks

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo 'lmsql needs Python 3.11 or later. Name one: make PYTHON=python3.11 ...' >&2; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[dev]'
	@touch $@

# Each `>=` becomes `==`, but for PyTorch, which `dev` pins. The test tools have no bounds.
build/lowest/installed: pyproject.toml
	$(PYTHON) -m venv --clear $(@D)
	grep -oE '[a-z0-9.-]+>=[0-9.]+' $< | grep -vE '^(setuptools|torch)>' | tr '>' = > $(@D)/pins.txt
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check --no-compile \
		--constraint $(@D)/pins.txt -e '.[dev]'
	@touch $@
