name: Tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "43 3 * * *"

permissions:
  contents: read

jobs:
  test:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: bash .ci/run

  long:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: CI=true make long

  # The other tests need make, a pseudo-terminal or POSIX signals.
  other-systems:
    if: github.event_name != 'schedule'
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
        python: ["3.11", "3.14"]
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1" # For the tests' own files. test_windows.py sets a code page itself.
    steps:
      - run: git config --global core.autocrlf false # Some tests compare bytes.
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --constraint constraints.txt --editable '.[dev]'
      - run: python -m playwright install chromium
      - name: Use it as a designer does
        env:
          PYTHONUTF8: "0"
        working-directory: ${{ runner.temp }}
        run: |
          brawlsim init "моя игра"
          cd "моя игра"
          brawlsim check brawl
          brawlsim run brawl -n 20k --out saved --records games
          brawlsim run saved --resume -n 40k
          brawlsim replay saved --game 7 > story.txt
          brawlsim report saved --out page
      - run: >-
          python -m pytest --numprocesses auto --dist worksteal -m "not long"
          tests/api tests/bundled_games tests/contract tests/core tests/kit tests/bots tests/stored
          tests/cli/test_given_twice.py tests/cli/test_windows.py
          tests/sheets/test_libreoffice.py tests/sheets/test_saved_forms.py
          tests/compile tests/frontend tests/loading/test_open_files.py tests/loading/test_known_python.py
          tests/running tests/web
