PYTHON ?= python3
BIN := .venv/bin
NODE := .venv/node/node_modules
PAGE := resources/perceptron_gui_resources/page
INSTALL := sh packaging/install-system-packages.sh "$(PYTHON)"

.PHONY: run test lint bench screens gallery site sheets browser fuzz soak wheel bundle setup system

run: setup
	$(BIN)/perceptron-gui

# A file's tests stay on one worker, so that two workers seldom compile the same loop at once.
WORKERS ?= auto
test: browser
	$(BIN)/python -m pytest -q -n $(WORKERS) --dist loadfile $(ONLY)

lint: setup .venv/node/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	NODE_PATH=$(NODE) $(NODE)/.bin/eslint --config .ci/eslint.config.cjs $(PAGE)
	$(NODE)/.bin/tsc --allowJs --checkJs --noEmit --strict --target es2023 --lib es2023,dom,dom.iterable $(PAGE)/*.js

# The window is measured on a virtual screen of a fixed size: apt install xvfb xauth.
bench: browser
	xvfb-run --auto-servernum --server-args="-screen 0 1440x900x24" $(BIN)/python -m tests.benchmarks $(ONLY)

# Pictures of the window go to build/screens. SCENES picks some of them.
screens: setup
	$(BIN)/python -m tests.gui.screens 1280x720 build/screens $(SCENES)
	$(BIN)/python -m tests.gui.screens 1920x1080 build/screens $(SCENES)

# Draws each example's picture into the resources.
gallery: setup
	$(BIN)/python -m tests.gui.screens.gallery

# The gallery as web pages, for any static host.
site: setup
	$(BIN)/python packaging/build_site.py build/site

# Compiles every example's worksheet, and fails on an overfull box.
sheets: setup
	@command -v pdflatex >/dev/null || $(INSTALL) texlive-latex-base texlive-pictures
	$(BIN)/python -m tests.lessons.compile_sheets

EVENTS ?= 1000000
SEED ?= 0
fuzz: setup
	$(BIN)/python -m tests.session.fuzz $(EVENTS) $(SEED)

ACTIONS ?= 20000
soak: setup
	$(BIN)/python -m tests.gui.monkey $(ACTIONS) $(SEED)

# Builds the wheel, installs it outside the checkout, and uses it there.
wheel: setup
	$(BIN)/python packaging/check_wheel.py

# See docs/installing.md, which also has the steps for the Windows installer.
bundle: setup
	$(BIN)/python -m pip install --quiet --constraint packaging/constraints.txt pyinstaller
	$(BIN)/pyinstaller --noconfirm --log-level WARN packaging/perceptron-gui.spec
	$(BIN)/python packaging/smoke.py dist/perceptron-gui/perceptron-gui

setup: system .venv/installed

system:
	@$(INSTALL)

browser: setup
	@command -v chromium >/dev/null || command -v google-chrome >/dev/null || $(INSTALL) chromium

.venv/node/installed: Makefile | setup
	@command -v npm >/dev/null || $(INSTALL) npm
	npm install --silent --prefix .venv/node --no-package-lock eslint@9 @eslint/js@9 typescript@5.9
	touch $@

.venv/installed: pyproject.toml packaging/constraints.txt | system
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint packaging/constraints.txt --editable ".[dev]"
	touch $@
