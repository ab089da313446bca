PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/pip install --quiet --prefer-binary
# The browser tests mostly wait, so two run at once.
PYTEST := $(BIN)/python -m pytest --numprocesses 2 --dist worksteal

.PHONY: run test quick libraries lint

run: $(VENV)/run-ready
	$(BIN)/kmeot $(ARGS)

test: $(VENV)/dev-ready
	$(PYTEST) $(ARGS)

# The core and the frames. What is left out of them would double the time.
quick: $(VENV)/dev-ready
	$(PYTEST) tests/core tests/engine tests/views $(ARGS) \
	  --deselect tests/engine/test_any_setting.py \
	  --deselect tests/engine/test_pool.py \
	  --deselect tests/views/test_gallery.py::test_a_method_wins_on_the_data_that_its_button_loads \
	  --deselect tests/views/test_claims.py::test_adaptation

# The scripts for OTT-JAX and GeomLoss. Those take several gigabytes, so they get their own folder.
libraries:
	$(PYTHON) -m venv .venv-libraries
	.venv-libraries/bin/pip install --quiet --prefer-binary --editable '.[dev,libraries]'
	.venv-libraries/bin/python -m pytest tests/exports/test_other_libraries.py $(ARGS)

lint: $(VENV)/dev-ready node_modules/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/tsc
	node_modules/.bin/prettier --check assets/js

# Only lint and the tests of accessibility need Node. Its three tools are pinned and depend on
# nothing, so there is no lock file.
node_modules/ready: package.json
	npm install --no-package-lock --no-audit --no-fund
	touch $@

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

# Video comes along only where PyAV has a wheel. Any other error shows on the second try.
$(VENV)/run-ready: requirements.txt pyproject.toml | $(BIN)/pip
	$(INSTALL) --only-binary av --editable '.[video]' 2>/dev/null || $(INSTALL) --editable .
	touch $@

$(VENV)/dev-ready: requirements.txt pyproject.toml | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	touch $@ $(VENV)/run-ready
