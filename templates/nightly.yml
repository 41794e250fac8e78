name: Balance

on:
  schedule:
    - cron: "17 2 * * *" # In UTC, and on the default branch only.
  pull_request:
    # By their kind, since a game of your own and its cards may be in any folder.
    paths: ["**.py", "**.toml", "**.csv", "**.tsv", "**.xlsx", "**.xlsm", "**.ods", "cards/**", "reports/baseline.json"]
  workflow_dispatch:

permissions:
  contents: read

env:
  BRAWLSIM_CACHE: ${{ github.workspace }}/build/kernels

jobs:
  balance:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"

      # A kernel's file is named by all that went into it, so an old cache is never wrong, only of less use.
      - name: Restore the compiled kernels
        uses: actions/cache/restore@v6
        with:
          path: build/kernels
          key: kernels-
          restore-keys: kernels-
      - name: Restore the history
        uses: actions/cache/restore@v6
        with:
          path: reports/history.jsonl
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: history-

      - name: Install Brawlsim
        env:
          SOURCE: ${{ vars.BRAWLSIM_SOURCE }}
        run: |
          if [ -z "$SOURCE" ]; then
            echo "::error::Set the repository variable BRAWLSIM_SOURCE to what pip should install: a git+https address, or a wheel in this repository."
            exit 1
          fi
          # Brawlsim comes first and alone, since it has the list of the versions that it was tested with.
          pip install --no-deps "$SOURCE"
          tested=$(python -I -c 'import importlib.metadata as m; print(m.distribution("brawlsim").locate_file("sim/bundled/constraints.txt"))')
          pip install --constraint "$tested" "$SOURCE"
      - name: Run the gate and write the report
        run: |
          verdict=0
          brawlsim gate || verdict=$?
          brawlsim report all --out reports/latest
          # Your own games are those that the targets name by their files.
          python -c 'import sys, tomllib; print(*tomllib.loads(sys.stdin.read().lstrip("\ufeff")), sep="\n")' < reports/balance.toml |
            while read -r game; do
              case "$game" in
                *.py) brawlsim report "$game" --out "reports/latest/$(basename "$game" .py)" ;;
              esac
            done
          exit "$verdict"

      - name: Post the summary
        if: ${{ !cancelled() && hashFiles('reports/gate/summary.md') != '' }}
        run: head -c 1000000 reports/gate/summary.md >> "$GITHUB_STEP_SUMMARY"
      - name: Upload the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: balance-report
          path: |
            reports/latest
            reports/gate
            reports/history.jsonl
      - name: Keep the compiled kernels
        if: ${{ !cancelled() && hashFiles('build/kernels/*') != '' }}
        uses: actions/cache/save@v6
        with:
          path: build/kernels
          key: kernels-${{ hashFiles('build/kernels/*') }}
      - name: Keep the history
        if: ${{ !cancelled() && github.event_name != 'pull_request' && hashFiles('reports/history.jsonl') != '' }}
        uses: actions/cache/save@v6
        with:
          path: reports/history.jsonl
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
