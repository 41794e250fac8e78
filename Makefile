PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# The tests make and drop thousands of large records. glibc would give each back, and then fault it in again.
MALLOC := glibc.malloc.mmap_threshold=33554432:glibc.malloc.trim_threshold=1000000000:glibc.malloc.hugetlb=1
PYTEST := GLIBC_TUNABLES=$(MALLOC) $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal -rfEs

.PHONY: run test browser manual quick long bench scale agreement calibration experts fuzz nightly notebooks sample

run: $(VENV)/.installed
	$(BIN)/brawlsim report brawl -n 1M --out reports/latest

test: $(VENV)/.installed-dev browser
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo --no-cache
	$(PYTEST) -m "not long"

# Without one, the tests of the pages are skipped and say so. Where CI is set, they fail.
browser: $(VENV)/.installed-dev
	@command -v chromium || command -v chromium-browser || command -v google-chrome \
	|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium >/dev/null; } \
	|| $(BIN)/playwright install chromium || echo "Chromium could not be installed."

# The tutorials at their full size, each against the output that it quotes.
manual: $(VENV)/.installed-dev
	$(BIN)/python -m tests.manual

quick: $(VENV)/.installed-dev
	$(PYTEST) -m "not slow and not long"

long: $(VENV)/.installed-dev browser
	$(PYTEST) -m long

# The report is written whatever the gate says, and the gate's verdict is then passed on.
nightly: $(VENV)/.installed
	$(BIN)/brawlsim gate; verdict=$$?; $(BIN)/brawlsim report all --out reports/latest && exit $$verdict

sample: $(VENV)/.installed
	$(BIN)/brawlsim report pillar --out reports/sample --history /dev/null

notebooks: $(VENV)/.installed
	$(PIP) --editable '.[notebooks]'
	$(BIN)/jupyter lab notebooks

# bench, agreement and calibration need a C compiler, for the yardstick. Every benchmark runs, whichever falls short.
bench: $(VENV)/.installed
	$(PIP) --editable '.[bench]'
	status=0; for name in speed positions kit rivals search footprint latency lanes systems; do $(BIN)/python -m benchmarks.$$name || status=1; done; exit $$status

scale: $(VENV)/.installed
	$(PIP) --editable '.[cluster]'
	$(BIN)/python -m benchmarks.oversized
	$(BIN)/python -m benchmarks.scale

agreement: $(VENV)/.installed
	$(BIN)/python -m benchmarks.agreement
	$(BIN)/python -m benchmarks.exactness

calibration: $(VENV)/.installed-dev
	$(MAKE) long; status=$$?; \
	for name in calibration verdicts honesty strength learning rating ranking; do $(BIN)/python -m benchmarks.$$name || status=1; done; exit $$status

# The duel needs none, since `optimal` can always play it.
experts: $(VENV)/.installed
	for game in brawl qi fudge uprising; do $(BIN)/brawlsim train $$game --force || exit; done

fuzz: $(VENV)/.installed-dev
	$(BIN)/python -m tests.fuzz
	$(BIN)/python -m tests.fuzz.rules

$(VENV)/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "Brawlsim needs Python 3.11 to 3.14: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(PIP) --editable .
	$(BIN)/python -m compileall -q sim
	@touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(PIP) --editable '.[dev]'
	@touch $@
