PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run test bench agreement calibration fuzz nightly notebooks sample

run: $(VENV)/.installed
	$(BIN)/brawlsim report brawl -n 1M --out reports/latest

test: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup

# The report is written whatever the gate says, and the gate's verdict is then passed on.
nightly: $(VENV)/.installed
	$(BIN)/brawlsim gate; verdict=$$?; $(BIN)/brawlsim report all --out reports/latest && exit $$verdict

sample: $(VENV)/.installed
	$(BIN)/brawlsim report pillar --out reports/sample --history /dev/null

notebooks: $(VENV)/.installed
	$(PIP) --editable '.[notebooks]'
	$(BIN)/jupyter lab notebooks

# These three need a C compiler, for the yardstick.
bench: $(VENV)/.installed
	$(BIN)/python -m benchmarks.footprint
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.lanes
	$(BIN)/python -m benchmarks.systems

agreement: $(VENV)/.installed
	$(BIN)/python -m benchmarks.agreement
	$(BIN)/python -m benchmarks.exactness

calibration: $(VENV)/.installed
	$(BIN)/python -m benchmarks.calibration

fuzz: $(VENV)/.installed-dev
	$(BIN)/python -m tests.fuzz

$(VENV)/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Brawlsim needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(PIP) --editable .
	@touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(PIP) --editable '.[dev]'
	@touch $@
