# Needs only Python 3.11 or later. uv goes into .tools and the locked environment into .venv.
PYTHON ?= python3
UV := .tools/bin/uv
UV_VERSION := 0.13.15
BIN := .venv/bin
JS := examples/javascript
test check proto: export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: demo install test check proto lock

demo: install
	@$(BIN)/rallylog demo

install: .venv/installed

test: .venv/installed-dev $(JS)/node_modules
	@scripts/need-redis
	@scripts/need-chromium >/dev/null
	$(BIN)/pytest -n auto

check: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint
	scripts/check-proto

proto: .venv/installed-dev
	scripts/generate-proto proto

# Requirements files and not uv.lock, which would tie the project to one package index.
COMPILE := $(UV) pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--generate-hashes --no-header --no-annotate
lock: $(UV)
	$(COMPILE) --all-extras --group dev -o requirements/dev.txt
	$(COMPILE) --constraint requirements/dev.txt -o requirements/run.txt
	$(COMPILE) --constraint requirements/dev.txt --group bench -o requirements/bench.txt

$(UV):
	@scripts/get-uv "$(PYTHON)" $(UV_VERSION)

.venv/pyvenv.cfg: | $(UV)
	$(UV) venv --quiet --python "$(PYTHON)" .venv

.venv/installed: requirements/run.txt pyproject.toml | .venv/pyvenv.cfg $(UV)
	@echo "Installing rallylog and its libraries into .venv"
	@$(UV) pip install --quiet --python .venv --compile-bytecode --require-hashes -r $<
	@$(UV) pip install --quiet --python .venv --no-deps --editable .
	@touch $@

.venv/installed-dev: requirements/dev.txt .venv/installed
	@echo "Installing the test tools into .venv"
	@$(UV) pip install --quiet --python .venv --compile-bytecode --require-hashes -r $<
	@touch $@

$(JS)/node_modules: $(JS)/package-lock.json
	@command -v npm >/dev/null || scripts/install-package npm npm npm
	cd $(JS) && npm ci --silent --no-audit --no-fund
	@touch $@
