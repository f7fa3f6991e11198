PINNED := python$(shell cat .python-version)
PYTHON ?= $(shell $(PINNED) -c "" 2>/dev/null && echo $(PINNED) || echo python3)
BIN := .venv/bin

.PHONY: install demo test

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

demo: install
	$(BIN)/python train.py

test: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q
