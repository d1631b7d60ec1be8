# Needs only Python 3.11 or later. uv goes into .tools and the locked environment into .venv.
PYTHON ?= python3
UV := .tools/bin/uv
UV_VERSION := 0.13.15
BIN := .venv/bin
SOURCE := engine proto replay server clients
API_BASELINE := tests/promises/api.binpb
JS := examples/javascript
WEB := clients/web
test check proto bench soak: export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: demo install test test-programs bench soak check proto baseline lock

demo: install
	@$(BIN)/rallylog demo

install: .venv/installed

# One more than the cores, since many tests wait for a server or a failover.
TEST_WORKERS ?= $(shell expr $$(getconf _NPROCESSORS_ONLN) + 1)
# uv and npm come first, since they too may need the system's package manager.
test: $(UV) $(JS)/node_modules $(WEB)/node_modules
	@$(MAKE) --silent -j2 .venv/installed-dev test-programs
	$(BIN)/pytest -n $(TEST_WORKERS) --dist loadfile --no-loadscope-reorder

test-programs:
	@scripts/need-redis
	@scripts/need-nginx >/dev/null
	@scripts/need-chromium >/dev/null

# `make bench PARTS="engine start"` runs only those.
bench: .venv/installed-dev .venv/installed-bench benchmarks/node_modules
	@scripts/need-redis
	@$(BIN)/python -m compileall -q $(SOURCE)
	$(BIN)/python -m benchmarks.speed $(PARTS)

# Faults on each of the five kinds of store.
FAULTS ?= 200
SEED ?= 1
soak: .venv/installed-dev
	@scripts/need-redis
	$(BIN)/python -m tests.faults --faults $(FAULTS) --seed $(SEED)

check: .venv/installed-dev $(WEB)/node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint
	$(BIN)/buf breaking --against $(API_BASELINE)
	scripts/check-proto
	cd $(WEB) && npm run --silent check

proto: .venv/installed-dev
	scripts/generate-proto proto $(WEB)/rallylog_web/static/connection

# Adds what is new to the promises. It fails where one would be broken.
baseline: .venv/installed-dev
	$(BIN)/buf breaking --against $(API_BASELINE)
	$(BIN)/buf build --exclude-source-info -o $(API_BASELINE)
	$(BIN)/python -m tests.promises.interface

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
	@$(BIN)/python -m compileall -q $(SOURCE)
	@touch $@

.venv/installed-%: requirements/%.txt .venv/installed
	@echo "Installing $< into .venv"
	@$(UV) pip install --quiet --python .venv --compile-bytecode --require-hashes -r $<
	@touch $@

%/node_modules: %/package-lock.json
	@command -v npm >/dev/null || scripts/install-package npm npm npm
	cd $* && npm ci --ignore-scripts --silent --no-audit --no-fund
	@touch $@
