PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PIP := $(BIN)/python -m pip install --disable-pip-version-check --constraint constraints.txt

.PHONY: run install check test lint bench model router-model speech-model pins

run: install .demo
	$(BIN)/saychain serve --workspace .demo $(ARGS)

install: .venv/installed

test: .venv/installed-dev .venv/installed-sqlite .venv/installed-duckdb $(if $(shell command -v npm),.venv/installed-npm)
	$(BIN)/pytest $(ARGS)

# The quick tier, for before a commit.
check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/pytest tests/unit --numprocesses 2 $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

# Trains the parser on training/corpus, and rewrites the weights that ship. It takes under an hour on two cores.
model: router-model
	$(PIP) --editable '.[train]'
	$(BIN)/python -m training.train $(MODEL_ARGS)
	$(BIN)/python -m training.ngrams

# Fits the router to training/router/cases, and to any files in ROUTER_CASES. It takes a minute or two.
router-model: .venv/installed
	$(BIN)/python -m training.router $(ROUTER_CASES)

# Adapts Whisper to synthetic speech, then fits the rescoring weights. It needs flite, and about an hour on two cores.
speech-model: .venv/installed
	$(PIP) --editable '.[train]'
	$(BIN)/python -m training.adapter
	$(BIN)/python -m training.rescoring

# Needs uv. Run it after changing a dependency in pyproject.toml.
pins:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-header --no-annotate -q -o constraints.txt

# A repository of its own, if there is git. Whoever has told git no name gets one, so that they can commit.
.demo:
	cp -R examples/demo-workspace .demo
	@cd .demo && git init --quiet && git symbolic-ref HEAD refs/heads/main \
		&& { git config user.name > /dev/null || git config user.name "Tea Drinker"; } \
		&& { git config user.email > /dev/null || git config user.email tea@example.org; } \
		&& git add --all --force && git commit --quiet --no-verify --no-gpg-sign --message "Start the tea timer" \
		|| echo "The demo folder isn't a git repository, so git commands won't work in it."

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "Saychain needs Python 3.11 to 3.14. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; echo "On Debian and Ubuntu, install python3-venv first."; exit 1; }

.venv/installed: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(PIP) --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(PIP) --editable '.[dev]'
	touch .venv/installed $@

# These servers have environments of their own: SQLite's needs an older SDK, and DuckDB's brings a framework.
.venv/installed-sqlite .venv/installed-duckdb: .venv/installed-%: tests/reference/%.txt | .venv/pyvenv.cfg
	$(PYTHON) -m venv .venv/$*
	.venv/$*/$(notdir $(BIN))/python -m pip install --disable-pip-version-check --quiet --requirement $<
	touch $@

.venv/installed-npm: tests/reference/package-lock.json | .venv/pyvenv.cfg
	cd tests/reference && npm ci
	touch $@
