# Needs Python 3.11 or newer. To choose one: make PYTHON=python3.12
PYTHON ?= python3
BIN := .venv/bin
# Where test-live installs dbt and Airflow.
export LIVE_TOOLS ?= .live

.PHONY: site test test-live lint bench sample

site: .venv/installed
	$(BIN)/tallybook build content --out site

# For example: make test ARGS="-k smtp"
test: .venv/installed-dev
	$(BIN)/pytest -n 2 $(ARGS)

# Against real dbt, Airflow and PostgreSQL, on loopback. PostgreSQL must be installed; it need not be running.
test-live: .venv/installed-dev $(LIVE_TOOLS)/dbt/installed $(LIVE_TOOLS)/airflow/installed
	$(BIN)/pytest tests/live $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# For example: make bench ARGS="--only month --seed 1"
bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.run $(ARGS)

sample: .venv/installed-dev
	$(BIN)/python -m tools.sample.make_sample content

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Tallybook needs Python 3.11 or newer. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	@touch .venv/installed $@

$(LIVE_TOOLS)/%/installed: tests/live/%.txt
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/pip install --quiet --no-compile --requirement $<
	@touch $@
