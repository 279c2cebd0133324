PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/kw2rdf annotate examples/papers/digital-libraries.pdf --format table
	$(BIN)/kw2rdf annotate examples/papers --store build/demo
	$(BIN)/kw2rdf search build/demo "machine learning"
	$(BIN)/kw2rdf train examples/catalogue/indexed.mrk --vocab examples/catalogue/thesaurus.ttl -o build/library.kw2rdf
	$(BIN)/kw2rdf annotate examples/catalogue/new.mrk --model build/library.kw2rdf --format table

test: .venv/installed-dev
	$(BIN)/pytest -n 2

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
